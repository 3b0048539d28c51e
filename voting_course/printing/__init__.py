"""The book on paper. Its built pages are joined into one, which Chromium prints."""
