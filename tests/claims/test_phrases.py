import ast
import json
from dataclasses import asdict
from string import Formatter

import pandas as pd
from claims.judging import ENGLISH_WORDS, outcome

import lemmalab as ll
from lemmalab.documents.evidence.verdicts import headline
from lemmalab.locations import PACKAGE
from lemmalab.outcome import Outcome
from lemmalab.outcome.english import ENGLISH
from lemmalab.outcome.phrases import say

CASES = pd.DataFrame({"t": [1, 2, 3], "hits": 0, "trials": 1000, "b": [0.5, 0.4, 1e-9]})


def test_each_phrase_in_the_source_is_in_the_table_with_its_values():
    checked = 0
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("phrase"), [ast.Constant(key)], keywords):
                    fields = {name for _, name, _, _ in Formatter().parse(ENGLISH[key]) if name}
                    given = {keyword.arg for keyword in keywords}
                    assert None in given or fields <= given | {"place", "entry"}, key
                    checked += 1
    assert checked > 40


def test_a_stored_outcome_is_worded_again_from_its_phrases():
    found = outcome(ll.probability("c", "s", CASES, "<=", "b"))
    stored = json.loads(json.dumps(asdict(found))) | {"finding": "stale"}
    assert Outcome.from_dict(stored).finding == found.finding
    other = ENGLISH | {"tightest": "Le plus serré{place} : {sides}.", "at": " en {keys:keys}"}
    assert say(stored["phrases"]["finding"], other).startswith("Le plus serré en $t = 2$ : the")


def test_a_verdict_says_on_how_many_cases_it_rests():
    assert (
        headline(outcome(ll.probability("c", "s", CASES, "<=", "b")), ENGLISH_WORDS)
        == "Holds on 2 of 3 cases"
    )
    table = ll.search(lambda n: (n, 2000), n=ll.integers(1, 1500))
    found = outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs"))
    assert headline(found, ENGLISH_WORDS) == "Holds in a search of 1,500 points"
