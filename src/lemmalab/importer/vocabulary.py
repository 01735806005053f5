"""The words of problem sheets, in the languages that are known. Each is a regular expression."""


def _any(words: str) -> str:
    return f"(?:{'|'.join(word.strip() for word in words.split(','))})"


QUESTION = _any(r"""
    problem[ae]?, prob\., exercise, ex(?=\.| \d), question, task, [qp](?=\.? ?\d),
    (?:haus|präsenz)?aufgabe, übung, problème, exercice, ejercicio, pregunta, esercizio, exercício,
    questão, opgave, задача, упражнение""")
BEFORE_QUESTION = _any("bonus, extra, challenge, optional, homework, practice, written, review")
PROOF = _any("proof(?: sketch)?, pf, beweis, preuve, démonstration, доказательство, 证明")
SOLUTION = _any("""
    solutions?(?: sketch| outline)?, soln?, answers?(?: key)?, ans, response, explanation, rubric,
    (?:muster)?lösung(?:en|svorschlag)?, antwort, corrigé, correction, réponses?, soluci[oó]n,
    respuesta, soluzione, solução, resposta, resolução, oplossing, uitwerking, решение, ответ,
    rozwiązanie, řešení, megoldás, ratkaisu, l[öø]sning, çözüm, 解答?, 答案?""")
BEFORE_SOLUTION = _any("model, sample, worked, my, our, final, proposed, suggested, short, correct")
HINT = _any("Hints?, HINTS?, Hinweis, Tipp, Indication, Sugerencia")
POINTS = _any("points?, pts?, marks?, punkte?n?, puntos?, punti, pontos?, credits?, p")
# A section with such a title may go on with the solution before it.
COMMENTARY = _any("remark, comment, mistake, method, alternative, another, discussion, note, proof")
# A section with such a title holds no question.
GENERAL = _any(r"""
    instruction, introduction, notation, polic, guideline, rules, overview, submi, collaborat,
    logistic, acknowledg, reference, bibliograph, appendi, background, preliminar, deadline,
    grading, code of, honou?r, academic, notes?\b, setup, objective, formula, hinweis, reading""")

# What a clause starts with when it asks for something.
ASKING = _any("""
    show, prove, find, compute, calculate, determine, derive, explain, give, write, verify, state,
    describe, evaluate, solve, sketch, plot, draw, implement, design, construct, compare, discuss,
    justify, express, list, estimate, argue, deduce, conclude, check, identify, provide, simplify,
    convert, define, decide, choose, select, circle, fill, complete, use, apply, run, report, test,
    perform, formulate, obtain, classify, answer, disprove, establish, demonstrate, devise, develop,
    analy[sz]e, interpret, repeat, modify, generate, create, make, do, name, mark, label, translate,
    count, rewrite, bound, approximate, integrate, differentiate, expand, factor, confirm, specify,
    investigate, suggest, propose, present, submit, read, study, match, record, order, comment,
    fit, train, tabulate, simulate, graph, minimi[sz]e, maximi[sz]e, reduce, try, pick,
    what, which, why, how, who, when, is, are, does, can, true,
    zeigen?, beweisen?, berechnen?, bestimmen?, geben, gib, finden?, lösen?, untersuchen?,
    montre[rz], démontre[rz], calcule[rz], détermine[rz], donne[rz], trouve[rz], vérifie[rz],
    déduire, écri(?:re|vez), demuestr[ae], demostrar, calcul[ae]r?, encuentr[ae], hallar?, probar,
    prueb[ae], dimostrare, calcolare, mostre, докажите, найдите, вычислите""")
BEFORE_ASKING = _any("and, then, now, also, please, briefly, first, next, en, to")
# What a clause of an answer starts with, and what may stand anywhere in one.
CONCLUDING = _any("""
    therefore, thus, hence, so, consequently, since, because, clearly, indeed, donc, ainsi, somit,
    daher, folglich, also gilt, por lo tanto, quindi""")
REASONING = _any(r"""
    we (?:have|get|obtain|find|see|conclude|compute|know|claim|can see|first|proceed|note|show),
    I (?:get|got|found|used?|think|chose|ran|have), this (?:gives|yields|implies|shows|proves),
    it follows, the (?:correct )?(?:answer|result) is, as (?:required|desired|claimed), q\.?e\.?d,
    on (?:a(?! [a-z])|a (?:donc|alors|bien|que)|obtient|trouve), wir (?:erhalten|haben)""")
