"""Filing, changing, linking and counting drawers. Diaries and mined files are drawers too."""
