"""Put values, numbers and headings in place of the names in a sheet's prose."""

from dataclasses import dataclass

from lemmalab.documents.bibliography import cite
from lemmalab.documents.faults import faults_in
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.kinds import BLOCKS, place_of
from lemmalab.documents.maths.text import as_formula
from lemmalab.documents.numbering import series_of
from lemmalab.documents.placeholders import fill, read_placeholder
from lemmalab.documents.surroundings import Surroundings
from lemmalab.documents.tree import SLOT, Node, Prose, Writeup, as_prose, rewrite
from lemmalab.documents.words import Words

_FORMULAS = ("math", "row", "equation")
_UNKNOWN = Node("text", "?")


def resolve(writeup: Writeup, around: Surroundings, sheet: Sheet, words: Words) -> Prose:
    """The blocks of a numbered write-up, with no placeholder, reference or slot left."""
    resolver = _Resolver(sheet, words, around)

    def change(node: Node, public: bool) -> Node:
        with faults.caught():
            return resolver.node(node, public)
        return Node("text")

    with faults_in(writeup.path) as faults:
        return rewrite(writeup.blocks, change)


@dataclass
class _Resolver:
    sheet: Sheet
    words: Words
    around: Surroundings

    def node(self, node: Node, public: bool) -> Node:
        if node.kind in _FORMULAS and node.children:
            # Braces, which each slot has, keep "x^<< ... >>" and "<< ... >>^2" whole.
            values = (self.node(child, public) for child in node.children)
            values = (_UNKNOWN if value.kind == "unknown" else value for value in values)
            texts = [v.text if v.kind == "math" else as_formula((v,)).text for v in values]
            pieces = zip(node.text.split(SLOT), [*texts, ""], strict=True)
            return node._replace(text="".join(a + b for a, b in pieces), children=())
        match node.kind:
            case "placeholder":
                return self._value(node)
            case "reference":
                return self._link(node, public)
            case "citation":
                return self._citation(node)
            case "picture" | "table" if node.number:
                name = (*self._name(node), *as_prose("." * bool(node.title)))
                return node._replace(
                    title=(Node("strong", children=name), *as_prose(" "), *node.title)
                )
            case kind if kind in BLOCKS and place_of(kind) == "prose":
                return self._headed(node)
        return node

    def _value(self, node: Node) -> Node:
        """A number from a table that is out of date is not shown at all."""
        experiments = self.sheet.experiments
        source = experiments.get(read_placeholder(node.text, node.line).experiment)
        if source and "tables" in source.outdated:
            return Node("unknown", children=(_UNKNOWN,))
        value = fill(node.text, node.line, {name: one.tables for name, one in experiments.items()})
        is_number = value.kind == "math"
        return value._replace(text=self.words.grouped(value.text)) if is_number else value

    def _link(self, node: Node, public: bool) -> Node:
        target = self.around.targets[node.text, public, node.form == "link"]
        if target is None:
            work, place = self.around.works[node.text]
            text = as_prose(cite(work, node.form, self.words))
            return Node("link", f"#{place}", node.children or text)
        found, question = target.node, as_prose(target.question)
        if found.kind == "part":
            text = (*(() if target.is_own else question), *found.number)
        elif found.kind == "equation" and node.form != "number":
            text = self._name(found) if node.form == "name" else found.title
        elif found.number and node.form == "tag":
            text = (*as_prose("("), *found.number, *as_prose(")"))
        elif found.number:
            text = (
                found.number if node.form == "number" or not series_of(found) else self._name(found)
            )
        else:
            title = found.children if found.kind == "heading" else found.title
            is_simple = all(one.kind in ("text", "math") and not one.children for one in title)
            text = (title if is_simple else ()) or question or as_prose(self.sheet.name)
        return Node("link", f"#{found.anchor}", node.children or text, title=node.title)

    def _citation(self, node: Node) -> Node:
        """Works stand in round brackets. A label needs none; words before it name it."""
        works = self.around.works
        has_work = any(one.kind == "reference" and one.text in works for one in node.children)
        form = "citation" if has_work else "number" if node.children[0].kind == "text" else "name"
        inside = tuple(
            one._replace(form=form) if one.kind == "reference" and one.form == "name" else one
            for one in node.children
        )
        return Node(
            "group", children=(*as_prose("("), *inside, *as_prose(")")) if has_work else inside
        )

    def _name(self, node: Node) -> Prose:
        """Such as "Lemma 2"."""
        if node.kind == "equation":
            return (*as_prose(self.words("equation") + "\xa0"), *node.title)
        name = self.words(series_of(node) or node.form or node.kind)
        return (*as_prose(name + "\xa0" * bool(node.number)), *node.number)

    def _headed(self, node: Node) -> Node:
        """A theorem or a proof, with its name run into its first paragraph."""
        name, title = self._name(node), node.title
        starts_with_name = title and title[0].text.lower().startswith(name[0].text.lower())
        if (
            title
            and not node.number
            and ((node.kind == "note" and not node.form) or starts_with_name)
        ):
            name, title = title, ()
        stop = as_prose("" if not title and name[-1].text[-1:] in (*".?!:",) else ".")
        after = (*as_prose(" ("), *title, *as_prose(").")) if title else ()
        head = (Node("name", children=name if title else name + stop), *after, *as_prose(" "))
        first, *rest = node.children or (Node("paragraph", line=node.line),)
        if first.kind != "paragraph":
            first, rest = Node("paragraph", line=node.line), [first, *rest]
        if not (node.title or node.number) and _opens_with(first, name[0].text):
            return node
        opening = first._replace(children=(Node("upright", children=head), *first.children))
        return node._replace(title=(), children=(opening, *rest))


def _opens_with(paragraph: Node, name: str) -> bool:
    """Whether the author has headed it already, as in **Proof.**"""
    marked = (node for node in paragraph.children[:1] if node.kind in ("strong", "em"))
    return any(one.text.strip(" .:") == name for node in marked for one in node.children)
