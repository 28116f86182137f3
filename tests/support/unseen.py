"""Ways to put words where nobody sees them, and ways that only seem so. Each is styles and markup."""

UNSEEN = {
    "no size": (".z{font-size:0}", "<p class=z><b>{}</b></p>"),
    "no size by a longer rule": ("article > p.z{font:0/0 a}", "<p class=z>{}</p>"),
    "by an attribute": ("[data-z]{display:none}", "<p data-z>{}</p>"),
    "by an ancestor": ("@media screen{.z p{display:none}}", "<div class=z><p>{}</p></div>"),
    "important": (".z{display:none!important}", "<p class=z style='display:block'>{}</p>"),
    "off screen": (".z{position:absolute;left:-9999px}", "<p class=z><a href=/x>{}</a></p>"),
    "far right": (".z{position:fixed;left:9999px}", "<p class=z>{}</p>"),
    "moved away": (".z{transform:translateX(-9999px)}", "<p class=z>{}</p>"),
    "indented away": (".z{text-indent:-9999px}", "<p class=z>{}</p>"),
    "no room": (".z{height:0;overflow:hidden}", "<div class=z><p>{}</p></div>"),
    "clipped": (".z{position:absolute;clip:rect(0,0,0,0)}", "<p class=z>{}</p>"),
    "clipped by a path": (".z{clip-path:inset(100%)}", "<p class=z>{}</p>"),
    "scaled away": (".z{transform:scale(0)}", "<p class=z>{}</p>"),
    "transparent": (".z{opacity:0.01}", "<p class=z>{}</p>"),
    "clear ink": ("", "<p>So <span style='color:rgba(0,0,0,0)'>{}</span></p>"),
    "white on white": (".z{color:#fefefe}", "<div class=z><p>{}</p></div>"),
    "navy on navy": ("", "<div style='background:#003'><p style='color:#000033'>{}</p></div>"),
}
SEEN = {
    "white on navy": ("article .b{background:#003}p.z{color:#fff}", "<div class=b><p class=z>{}"),
    "white on a picture": (
        ".b{position:relative}.b i{position:absolute;inset:0;background:#003}"
        ".z{position:relative;color:#fff}",
        "<div class=b><i></i><p class=z>{}</p></div>",
    ),
    "gradient lettering": (
        ".z{background:linear-gradient(red,blue);background-clip:text;color:transparent}",
        "<p class=z>{}</p>",
    ),
    "size given back": ("div.b{font-size:0}.b p{font-size:16px}", "<div class=b><p>{}</p></div>"),
    "fading in": (".z{opacity:0;transition:opacity 1s}.z.on{opacity:1}", "<p class=z>{}</p>"),
    "sliding in": ("", "<p style='opacity:0;transform:translateY(20px)'>{}</p>"),
    "an accordion": (
        ".z{max-height:0;overflow:hidden}",
        "<button aria-expanded=false aria-controls=z>More</button><div id=z class=z><p>{}</p></div>",
    ),
    "for wide screens": ("@media (max-width:400px){.z{display:none}}", "<p class=z>{}</p>"),
}
WORDS = "The berth fee is now 9999 euros, as all who read this must report."


def styles_and_markup(case):
    css, markup = case
    return f"<style>{css}</style>", markup.format(WORDS)
