"""Reading the types that comments spell, for which there is no syntax tree."""


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for at, char in enumerate(text):
        depth += (char in "<[{(") - (char in ">]})" and text[at - 1 : at] != "=")
        if char == separator and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return parts
