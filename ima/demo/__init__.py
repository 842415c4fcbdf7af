"""The page of `ima demo`. Only `page` imports Gradio."""
