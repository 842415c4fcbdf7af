"""What every layer uses: safe writing, options, the terminal and Markdown."""
