#!/usr/bin/env python3
"""`mcp-call` from a checkout, with nothing installed."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
    from mempalace.mcp_call import main

    main()
