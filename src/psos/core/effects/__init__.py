"""What changes the world: journalled files, the sandbox, the web and mail."""
