"""The page's look. All text has a contrast of at least 4.5 to 1, on the light and on the dark theme."""

THEME = {
    "button_primary_background_fill": "#1d4ed8",
    "button_primary_background_fill_dark": "#1d4ed8",
    "button_primary_background_fill_hover": "#1e40af",
    "button_primary_background_fill_hover_dark": "#1e40af",
    "block_title_text_color": "*body_text_color",
    "block_title_text_color_dark": "*body_text_color",
    "block_title_text_weight": "600",
    "body_text_color_subdued": "*neutral_600",
    "body_text_color_subdued_dark": "*neutral_300",
    "input_placeholder_color": "*neutral_500",
    "input_placeholder_color_dark": "*neutral_400",
    "link_text_color": "#1d4ed8",
    "link_text_color_dark": "#93c5fd",
}

CSS = """
:root { --true: #15702f; --false: #b91c1c; --reading: #1e40af; --doubt: #92400e; }
.dark { --true: #4ade80; --false: #fca5a5; --reading: #93c5fd; --doubt: #fcd34d; }
#readings, #answers { overflow-wrap: anywhere; }
/* Gradio sets a block's overflow and border inline, which only !important overrules. */
#readings { max-height: min(32em, 60vh); overflow-y: auto !important; padding: 0.4em; }
#readings, .attention { border: 1px solid var(--border-color-primary) !important; }
/* A styled scroll bar stays in view, where the system's own may fade out. */
::-webkit-scrollbar { width: 10px; height: 10px; background: var(--border-color-primary); }
::-webkit-scrollbar-thumb { background: var(--neutral-500); border-radius: 5px; }
.attention { max-height: 24em; overflow: auto; }
#readings p, #answers p { display: block; margin: 0.1em 0; }
#answers a { padding: 0; }
#readings ol { margin: 0.4em 0; padding-left: 2.6em; list-style: decimal outside; }
#readings li { margin: 0 0 0.4em; }
#readings .form, #answers .step span { color: var(--reading); }
#readings .unread, #answers .false { color: var(--false); }
#readings .summary, #answers .detail, #answers .refusal { color: var(--body-text-color-subdued); }
#answers .refusal { margin-top: 1em; }
#answers .true { color: var(--true); }
#answers .verdict { font-size: 1.3em; font-weight: bold; }
#answers :is(.withheld, .guess) { color: var(--doubt); }
#answers h4 { margin: 0; }
#answers h5 { margin: 0.6em 0 0; font-size: 1em; font-weight: bold; }
#answers :is(table, tr, th, td) { margin: 0; border: none; padding: 0.1em 0.2em; font-size: 0.8rem; }
#answers td:first-child { min-width: 11em; }
#answers .weight { white-space: nowrap; }
.panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19em, 100%), 1fr)); gap: 0.8em; }
.panel { border: 1px solid var(--border-color-primary); border-radius: 8px; padding: 0.8em; }
.notice, .warning, .see-warning { border-left: 3px solid #d97706; padding-left: 0.6em; }
"""
