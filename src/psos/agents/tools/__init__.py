"""What each tool does. Their manifests are in `resources/tools`."""
