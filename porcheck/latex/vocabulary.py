"""The commands that the reader knows. Any other is an error."""


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


THIN, WIDE, ROW, AND, OR = r"\,", r"\quad", "\\\\", r"\land", r"\lor"
CASES = r"\begin{cases}"
SYNONYMS = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
        r"\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        "-": "−",
        "*": r"\ast \star",
        "|": r"\vert",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        "_": r"\sb",
        "^": r"\sp",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\|": r"\Vert \parallel ‖",
        r"\cdot": r"\times \cdotp · × ⋅",
        r"\dots": r"\ldots \cdots \dotsb \dotsc",
        r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\tbinom \dbinom",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline \widebar",
        r"\top": r"\intercal",
        r"\epsilon": r"\varepsilon",
        r"\infty": "∞",
        r"\mathbf": r"\bm \boldsymbol \pmb \vec \mathbold",
        r"\mathbb": r"\mathbbm \mathds \Bbb",
        r"\mathrm": r"\operatorname \mathsf \mathit \mathtt \mathnormal",
        r"\text": r"\mbox \hbox \textrm \textnormal \textup \textit \textsf \textbf \texttt \textsc \emph",
        r"\overset": r"\stackrel",
        r"\underbrace": r"\overbrace",
        THIN: r"\; \: \> ~ \thinspace \medspace \thickspace \enspace \enskip \space",
        WIDE: r"\qquad \hfill",
        ROW: r"\cr \newline",
    }
) | {"\\ ": THIN, "\\\t": THIN}
FONT_SWITCHES = {
    r"\rm": r"\mathrm",
    r"\sf": r"\mathrm",
    r"\it": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\cal": r"\mathcal",
}

OPENING_SIZES = _commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = _commands("right mright bigr Bigr biggr Biggr")
MIDDLE_SIZES = _commands("middle bigm Bigm biggm Biggm")
SIZES = OPENING_SIZES | CLOSING_SIZES | MIDDLE_SIZES | _commands("big Big bigg Bigg")
# These print nothing that has a meaning, and nor does the argument of a label.
LABELS = _commands("label tag vspace color textcolor phantom hphantom vphantom noalign")
SILENT = _commands(
    "! negthinspace negmedspace negthickspace notag nonumber qedhere qed limits nolimits "
    "displaystyle textstyle scriptstyle scriptscriptstyle allowbreak nobreak relax protect xspace "
    "mathstrut strut delimsize small footnotesize scriptsize tiny normalsize"
)
# These print their argument as it is.
WRAPPERS = _commands(
    "ensuremath lefteqn boxed cancel bcancel xcancel smash mathclap mathllap mathrlap mathop mathrel mathbin "
    "mathord mathopen mathclose mathinner shoveleft shoveright"
)
REMARKS = _commands("eqref ref cref Cref cite eqno")
LAYOUTS = {"split": 0, "aligned": 0, "gathered": 0, "multlined": 0, "alignedat": 1}  # with their arguments
DISPLAYS = {
    **dict.fromkeys(("equation", "align", "gather", "multline", "flalign", "eqnarray"), 0),
    **dict.fromkeys(("displaymath", "math", "dmath"), 0),
    **dict.fromkeys(("alignat", "IEEEeqnarray"), 1),
}

RELATIONS = {
    "=": "==",
    "<": "<",
    ">": ">",
    r"\le": "<=",
    r"\ge": ">=",
    r"\ne": "!=",
    r"\lesssim": "<~",
    r"\gtrsim": "<~",
}
SIGNS = ("+", "-")
TIMES = (r"\cdot", "*", ".")
LATTICE = {r"\wedge": "min", r"\vee": "max"}
PUNCTUATION = (",", ".", ";")
BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lceil": r"\rceil",
    r"\lfloor": r"\rfloor",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
}
GROUPS = ("(", "[", r"\{")
BARS = {"|": r"\lvert", r"\|": r"\lVert"}
SCRIPTS = ("_", "^")
ACCENTS = _commands("hat bar tilde check")
FONTS = _commands("mathbf mathrm mathbb mathcal mathscr mathfrak text")
ARGUMENTS = {r"\frac": 2, r"\binom": 2, CASES: 3, **dict.fromkeys((*ACCENTS, *FONTS), 1)}
GREEK = _commands(
    "alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega"
)
FUNCTIONS = {
    **{"\\" + name: name for name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    **{rf"\arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    r"\ln": "log",
    r"\Pr": "probability",
}
# Upright words that name a function, beside those above.
WORDS = {"Var": "variance", "var": "variance", "Cov": "covariance", "Prob": "probability", "erf": "erf"}
BINDERS = {
    r"\sum": "sum",
    r"\prod": "product",
    r"\min": "min",
    r"\max": "max",
    r"\inf": "min",
    r"\sup": "max",
}
OPERATOR_NAMES = frozenset((*FUNCTIONS, *BINDERS, r"\int")) - {r"\erf"}
# After one of these, a term is not complete.
UNFINISHED = frozenset((*RELATIONS, *SIGNS, r"\cdot", *LATTICE, "/", AND, OR, r"\mid", *OPERATOR_NAMES))

_IN_A_GIVEN = "put conditions in the mark's `given`, and start a remark with \\text"
REFUSED = {
    **dict.fromkeys((":", r"\coloneqq", r"\triangleq", r"\equiv"), "put a definition in the mark's `let`"),
    **dict.fromkeys(_commands("implies Rightarrow Longrightarrow iff Leftrightarrow forall in"), _IN_A_GIVEN),
    **dict.fromkeys(
        _commands("approx sim simeq asymp ll gg propto to"), r"state a bound with \le or \lesssim"
    ),
    **dict.fromkeys(_commands("pm mp"), "state each sign by itself"),
    r"\dots": r"write it with \sum or \prod",
    r"\substack": "give each index a sum of its own",
    r"\infty": "it can only end the range of a sum, a product or an integral",
    r"\mid": "a bar must be closed, unless an event follows it in a probability or an expectation",
}
BUILT_IN = frozenset(
    (*SYNONYMS, *SYNONYMS.values(), *RELATIONS, *BRACKETS, *BRACKETS.values(), *ARGUMENTS, *GREEK)
) | {*OPERATOR_NAMES, r"\sqrt"}
# Style files redefine these for their looks alone.
NEVER_EXPANDED = SIZES | _commands("label tag notag nonumber qedhere begin end \\ [ ] ( ) par")
