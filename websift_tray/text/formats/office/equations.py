"""The equations of Word and PowerPoint, as TeX."""

from lxml import etree

from websift_tray.text.html.formulas import script

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_OPERATORS = {"∑": "\\sum", "∏": "\\prod", "∫": "\\int", "∬": "\\iint", "∮": "\\oint"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}


def equation(element: etree._Element) -> str:
    tex = " ".join(_tex(element).split())
    return f"${tex}$" if tex else ""


def _tex(element: etree._Element) -> str:
    name = str(element.tag).removeprefix(MATH)

    def parts(child: str) -> list[str]:
        return [_tex(found).strip() for found in element.iterchildren(MATH + child)]

    def part(child: str) -> str:
        return "".join(parts(child))

    def setting(key: str, default: str) -> str:
        found = element.find(f"{MATH}{name}Pr/{MATH}{key}")
        return default if found is None else found.get(f"{MATH}val", default)

    match name:
        case "t":
            return (element.text or "").replace("{", "\\{").replace("}", "\\}")
        case "f" if setting("type", "") == "noBar":
            return f"{{{part('num')} \\atop {part('den')}}}"
        case "f":
            return f"\\frac{{{part('num')}}}{{{part('den')}}}"
        case "sSup" | "sSub" | "sSubSup":
            return f"{part('e')}{script('_', part('sub'))}{script('^', part('sup'))} "
        case "sPre":
            return f"{{}}{script('_', part('sub'))}{script('^', part('sup'))} {part('e')}"
        case "limLow" | "limUpp":
            return f"{part('e')}{script('_' if name == 'limLow' else '^', part('lim'))} "
        case "rad":
            return "\\sqrt" + f"[{part('deg')}]".replace("[]", "") + f"{{{part('e')}}}"
        case "nary":
            sign = setting("chr", "∫")
            limits = script("_", part("sub")) + script("^", part("sup"))
            return f"{_OPERATORS.get(sign, sign)}{limits} {part('e')}"
        case "d":
            opening, closing = (
                setting(*end).replace("{", "\\{").replace("}", "\\}")
                for end in (("begChr", "("), ("endChr", ")"))
            )
            return opening + setting("sepChr", "|").join(parts("e")) + closing
        case "func":
            return f" {part('fName')} {part('e')}"
        case "acc" | "bar":
            accent = "bar" if name == "bar" else _ACCENTS.get(setting("chr", ""), "hat")
            return f"\\{accent}{{{part('e')}}}"
        case "mr":
            return " & ".join(parts("e"))
        case "m" | "eqArr":
            return "\\begin{matrix}" + " \\\\ ".join(parts("mr") or parts("e")) + "\\end{matrix}"
    return "".join(map(_tex, element))
