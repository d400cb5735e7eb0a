// Calls tools. The token lives in this origin's storage: a cookie would also go to every other port of the host.

export const keepToken = (token) => localStorage.setItem("token", token);

export async function call(tool, given = {}) {
  let response, result;
  try {
    const headers = {
      "content-type": "application/json",
      authorization: `Bearer ${localStorage.getItem("token") ?? ""}`,
    };
    response = await fetch(`/api/${tool}`, { method: "POST", headers, body: JSON.stringify(given) });
    result = await response.json();
  } catch {
    const hint = "Try again. If `mempalace ui` has stopped, start it and open the address that it prints.";
    throw Object.assign(new Error("The server does not answer."), { hint });
  }
  if (!response.ok) throw Object.assign(new Error(result.error), result);
  return result;
}
