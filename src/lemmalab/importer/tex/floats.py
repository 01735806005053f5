"""Figures, tables and algorithms, each with its caption."""

from dataclasses import replace

from lemmalab.importer.blocks import Block, Place, Role, Span, is_blank, plain, walk


def floats(blocks: list[Block], name: str, place: Place, role: Role | None) -> list[Block]:
    """One for each caption. `name` is that of the environment, or empty for bare steps."""
    if any(block.name == "step" for block in blocks):
        steps = [block for block in blocks if block.kind == "paragraph"]
        others = [block for block in blocks if block.kind != "paragraph"]
        blocks = [Block("steps", place, children=steps, role=role), *others]
    if not name:
        return blocks
    made = [Block("float", place, name=name, role=role)]
    notes: list[Span] = []
    letters = iter("abcdefghijklmnopqrstuvwxyz")
    is_below = True  # whether captions follow what they name
    for block in blocks:
        last = made[-1]
        if block.kind == "subcaption":
            letter = f" ({next(letters, '')}) " * bool(plain(block.spans).strip())
            notes += [Span("text", letter, block.place, role=block.role), *block.spans]
        elif block.kind == "caption":
            is_below = is_below and (len(made) > 1 or not all(map(is_blank, last.children)))
            if last.spans:
                made.append(last := replace(last, spans=[], children=[]))
            last.spans, notes = block.spans + notes, []
        elif is_below and last.spans and not is_blank(block):
            made.append(replace(last, spans=[], children=[block]))
        else:
            last.children.append(block)
    made[-1].spans += notes
    return made


def with_captions(blocks: list[Block]) -> list[Block]:
    r"""A caption outside any float, as \captionof makes it, goes with the block before."""
    for holder in [Block("", Place("", 0), children=blocks), *walk(blocks)]:
        kept: list[Block] = []
        for block in holder.children:
            if block.kind in ("caption", "subcaption"):
                inside = [kept.pop()] if kept and kept[-1].role is block.role else []
                block = replace(block, kind="float", children=inside)
            kept.append(block)
        holder.children[:] = kept
    return blocks
