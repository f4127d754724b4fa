"""The window on a desktop: the tray, notifications, the global key and the quick question."""
