"""Model-written networks in the styles that students use, and the network that each means."""

from bayeskit.netfile import read_network

WET = read_network("""
Rain
probability: 0.2
Sprinkler
probability: 0.1
WetGrass
parents: Rain, Sprinkler
0 0 0.05
0 1 0.7
1 0 0.8
1 1 0.95
""")
PRIORS = "Rain\nparents: none\n0.2\n\nSprinkler\nparents: none\n0.1\n\n"
GRASS = "WetGrass\nparents: Rain, Sprinkler\nconditional probability distribution:\n"
STATEMENTS = """P(WetGrass | Rain, Sprinkler) = 0.95
P(WetGrass | Rain, ~Sprinkler) = 0.8
P(WetGrass | ~Rain, Sprinkler) = 0.7
P(WetGrass | ~Rain, ~Sprinkler) = 0.05
"""
ROWS = "T T 0.95\nT F 0.8\nF T 0.7\nF F 0.05\n"
HEADED = f"Rain Sprinkler P(WetGrass)\n{ROWS}"
ROOTS = "P(Rain) = 0.2\nP(Sprinkler) = 0.1\n"

WET_TABLES = [
    "Rain \\ Sprinkler  T  F\nT  0.95  0.8\nF  0.7  0.05",
    "Sprinkler/Rain | T | F\nT | 0.95 | 0.7\nF | 0.8 | 0.05",
    "  Sprinkler=1  Sprinkler=0\nRain=1  0.95  0.8\nRain=0  0.7  0.05",
    "  Sprinkler  ¬Sprinkler\nRain  0.95  0.8\n¬Rain  0.7  0.05",
    "Rain T T F F\nSprinkler T F T F\nP(WetGrass) 0.95 0.8 0.7 0.05",
    "Rain 1 1 0 0\nSprinkler 1 0 1 0\nWetGrass=1 0.95 0.8 0.7 0.05\nWetGrass=0 0.05 0.2 0.3 0.95",
    "Rain\tT\t\tF\nSprinkler\tT\tF\tT\tF\nyes\t.95\t.8\t.7\t.05\nno\t.05\t.2\t.3\t.95\n"
    "Total\t1\t1\t1\t1",
    "Rain Sprinkler T F Total\nT T .95 .05 1\nT F .8 .2 1\nF T .7 .3 1\nF F .05 .95 1.00",
    "Rain\tSprinkler\tP(WetGrass)\nT\tT\t0.95\n\tF\t0.8\nF\tT\t0.7\n\tF\t0.05",
    "Rain\tSprinkler\tWetGrass\n\t\tTrue\tFalse\nT T .95 .05\nT F .8 .2\nF T .7 .3\nF F .05 .95",
    f"R S P(W)\n{ROWS}",
    f"Rain Sprinkler WetGrass\n{ROWS}",
    f"Rain | Sprinkler | Probability of wet grass\n{ROWS}",
    "P(WetGrass | Sprinkler, Rain):\nT T 0.95\nF T 0.8\nT F 0.7\nF F 0.05",
    "P(not WetGrass | Rain, Sprinkler)\nRain Sprinkler Prob\nT T .05\nT F .2\nF T .3\nF F .95",
    "Rain Sprinkler P(W) P(~W)\nT T .95 .05\nT F .8 .2\nF T .7 .3\nF F .05 .95",
    "Rain | Sprinkler | Prob | Notes\nT|T|.95|both at once\nT|F|.8|rain alone\nF|T|.7|\n"
    "F|F|.05|dew",
    "P(W|R,S)=.95, P(W|R,S')=.8, P(W|R',S)=.7, P(W|R',S')=.05",
    "P(w|+r,+s)=.95; P(+w|+r,-s)=.8; P(w|-r,+s)=.7; P(-w|-r,-s)=.95",
    "P(W|R,S)=.95\nP(W|R,S̄)=.8\nP(W|R̅a̅i̅n̅,S)=.7\nP(W|R^c ∩ S^c)=.05",
    "P(WetGrass | T, T) = 0.95\nP(WetGrass | T, F) = 0.8\nP(T | F, T) = 0.7\nP(W=F | F, F) = .95",
    "P(wet grass | rain and sprinkler) = 95%\nP(wet grass given rain, no sprinkler) = 80%\n"
    "P(wet grass | not rain & sprinkler) = 70%\nP(wet grass | NoRain, NoSprinkler) = 1 in 20",
    STATEMENTS.replace("0.8", "4 × 0.2").replace("0.7", "1 - 0.3").replace("0.05", "(0.5)(0.1)"),
    STATEMENTS.replace("0.8", "0.8, so P(~WetGrass | Rain, ~Sprinkler) = 0.2"),
    STATEMENTS.replace("0.8", "0.8 (rain alone)").replace("0.7", "7/10 (70%)"),
    STATEMENTS.replace("0.8", "0.8 because the rain is heavy").replace("0.7", "0.7  <- given"),
    STATEMENTS.replace("0.8", "<0.8, 0.2>") + "P(WetGrass) = 0.255\nP(Rain | WetGrass) = 0.639",
    "Rain, Sprinkler: 0.95\nRain, not Sprinkler: 0.8\nnot Rain, Sprinkler: 0.7\notherwise: 0.05",
    "Rain true, Sprinkler true -> 0.95\nRain true, Sprinkler false -> 0.8\n"
    "Rain false, Sprinkler true -> 0.7\nRain false, Sprinkler false -> 0.05",
    "if Rain and Sprinkler: 0.95\nelse if Rain: 0.8\nelse if Sprinkler: 0.7\nelse: 0.05",
    "0.95 if Rain and Sprinkler\n0.8 if Rain and not Sprinkler\n0.7 if not Rain and Sprinkler\n"
    "0.05 otherwise",
    "If Rain = 1 and Sprinkler = 1, then P(WetGrass) = 0.95\nIf Rain = 1 and Sprinkler = 0, 0.8\n"
    "When Rain is false and Sprinkler is true, the probability is 0.7.\nIn all other cases: 0.05",
    "When Rain = T:\n  Sprinkler=T: 0.95\n  Sprinkler=F: 0.8\nWhen Rain = F:\n  T 0.7\n  F 0.05",
    "{(True, True): 0.95, (True, False): 0.8,\n (False, True): 0.7, (False, False): 0.05}",
    "(T, T) 0.95\n(T, F) 0.8\n(F, T) 0.7\n(F, F) 0.05",
    "P(WetGrass=1 | Rain, Sprinkler)  Sprinkler=1  Sprinkler=0\nRain=1 .95 .8\nRain=0 .7 .05",
    "Row Rain? Sprinkler? Prob\n1 ✓ ✓ .95\n2 ✓ ✗ .8\n3 ✗ ✓ .7\n4 ✗ ✗ .05",
    "Rain=1: Sprinkler=1 0.95, Sprinkler=0 0.8\nRain=0: Sprinkler=1 0.7, Sprinkler=0 0.05",
    STATEMENTS.replace("0.8", "16 * P(WetGrass | ~Rain, ~Sprinkler)\n  = 16 * 0.05\n  = 0.8"),
    f"Prior probability distribution:\n{HEADED}(entries are P(WetGrass=1))",
    "TT 0.95\nTF 0.8\nFT 0.7\nFF 0.05",
    "Rain Sprinkler Prob\nT any 0.8\nT T 0.95\nF T 0.7\nF F 0.05",
    "Rain Sprinkler Prob\n1 1 0,95\n1 0 4 * 0,2\n0 1 0,7\n0 0 0,05",
    "Rain=1, Sprinkler=1: true 0.95, false 0.05\nRain=1, Sprinkler=0: true 0.8, false 0.2\n"
    "Rain=0, Sprinkler=1: true 0.7, false 0.3\nRain=0, Sprinkler=0: false 0.95, true 0.05",
    "\\begin{tabular}{|c|c|c|}\n\\hline\n$R$ & $S$ & $P(W \\mid R, S)$ \\\\ \\hline\n"
    "\\multirow{2}{*}{T} & T & $0.95$ \\\\ & F & $\\frac{4}{5}$ \\\\\n"
    "F & T & 70\\% \\\\\nF & F & $5 \\times 10^{-2}$ \\\\ \\hline\n\\end{tabular}",
    "$P(W \\mid R, S) = 0.95$\n$P(\\text{WetGrass} \\mid R, \\neg S) = 0.8$\n"
    "\\[ P(W \\mid \\bar{R}, S) = 0.7 \\]\n"
    "P(W | \\lnot R \\land \\overline{S}) &= \\frac{1}{20} \\\\",
    "┌──────┬───────────┬──────┐\n│ Rain │ Sprinkler │ Prob │\n│ T │ T │ .95 │\n│ T │ F │ .8 │\n"
    "│ F │ T │ .7 │\n│ F │ F │ .05 │\n└──────┴───────────┴──────┘",
    "| Rain | Rain(0) | Rain(0) | Rain(1) | Rain(1) |\n"
    "| Sprinkler | Sprinkler(0) | Sprinkler(1) | Sprinkler(0) | Sprinkler(1) |\n"
    "| WetGrass(0) | 0.95 | 0.3 | 0.2 | 0.05 |\n| WetGrass(1) | 0.05 | 0.7 | 0.8 | 0.95 |",
]

WET_FILES = [
    *(PRIORS + GRASS + table for table in WET_TABLES),
    *(
        f"{arcs}\n\n{ROOTS}{STATEMENTS}"
        for arcs in (
            "",
            "Rain -> WetGrass\nSprinkler -> WetGrass",
            "Rain → WetGrass ← Sprinkler",
            "Structure: Rain, Sprinkler --> WetGrass",
            "Nodes: Rain, Sprinkler, WetGrass\nArcs: R -> W, S -> W",
            "Edges: (Rain, WetGrass), (Sprinkler, WetGrass)",
            "digraph G {\n  Rain -> WetGrass;\n  Sprinkler -> WetGrass;\n}",
            "$Rain \\to WetGrass \\leftarrow Sprinkler$",
            "Rain    Sprinkler\n   \\      /\n    v    v\n   WetGrass",
            "Rain and Sprinkler have no parents.\nWetGrass depends on Rain and Sprinkler.",
            "Parents(Rain) = {}\nPa(Sprinkler) = ∅\nParents of WetGrass: Rain, Sprinkler",
            "| Node | Parents |\n|--|--|\n| Rain | - |\n| Sprinkler | none |\n"
            "| WetGrass | Rain, Sprinkler |",
            "Name: Ada Okafor\nStudent ID: 20451234\nCS 486, Assignment 3, 5 March 2027",
            "P(Rain, Sprinkler, WetGrass) = P(Rain) P(Sprinkler) P(WetGrass | Rain, Sprinkler)",
            "Rain\nparents: ?\ntable:\n?\n\nWetGrass\nparents: ?\ntable:\n?",
        )
    ),
    f"{ROOTS}\n{HEADED}\nPage 1 of 1",
    f"Rain: 0.2\nSprinkler: 10%\n\nWetGrass:\n{HEADED}",
    f"{GRASS}{HEADED}\nRain: P = 0.2\nSprinkler = 1/10",
    f"Rain (no parents): P(Rain) = 0.2\nSprinkler (root) - 0.1\n"
    f"WetGrass (parents: Rain, Sprinkler)\n{ROWS}",
    f"## Rain\nPrior: 0.2\n\n## Sprinkler\nTrue: 0.1, False: 0.9\n\n## CPT for WetGrass\n{HEADED}",
    f"**P(Rain)**\n\n| T | F |\n|-|-|\n| 0.2 | 0.8 |\n\n**P(Sprinkler)**: ⟨0.1, 0.9⟩\n\n"
    f"**P(WetGrass | Rain, Sprinkler)**\n{ROWS}",
    f"| Variable | P(true) |\n| Rain | 0.2 |\n| Sprinkler | 0.1 |\n\n{HEADED}",
    "Rain -> WetGrass <- Sprinkler\n\nRain Prob\n1 0.2\n0 0.8\n\nSprinkler Prob\n1 0.1\n\n"
    f"Rain Sprinkler P(WetGrass)\n{ROWS}",
    f"Rain\nnot Rain:\n0.8\n\nSprinkler\n1 - 0.9\n\n{GRASS}{HEADED}",
    f"Let X = Rain, Y = Sprinkler, Z = WetGrass\nX -> Z <- Y\nP(X) = .2, P(Y) = .1\n"
    f"X Y P(Z)\n{ROWS}",
    f"R\nparents: none\n0.2\n\nS\nparents: none (a root)\n0.1\n\nW\nparents: R, S\n{ROWS}",
    f"1. Rain\n   Parents: none\n   True with probability 0.2\n2. Sprinkler\n   No parents\n"
    f"   0.1 (true), 0.9 (false)\n3. WetGrass\n   Depends on Rain and Sprinkler\n{ROWS}",
    f"{PRIORS}WetGrass\nparents: Rain -> WetGrass, Sprinkler -> WetGrass\n{HEADED}",
    f"{PRIORS}WetGrass | Rain, Sprinkler\n{ROWS}",
    f"{PRIORS}{GRASS}{HEADED}\nI assumed that Rain does not depend on Sprinkler.\n"
    "Each row adds up to 1. The false rows are 1 minus these.\n"
    "The 0.8 comes straight from the story.\nThanks!\n20451234",
]

SHOP = read_network("""
Day
states: Mon, Tue, Wed, Thu
0.25 0.25 0.25 0.25
Queue
states: Short, Medium, Long
parents: Day
Mon 0.6 0.3 0.1
Tue 0.6 0.3 0.1
Wed 0.6 0.3 0.1
Thu 0 0 1
""")
DAY = "Day\nparents: none\n0.25 0.25 0.25 0.25\n\n"
QUEUE = "Queue\nparents: Day\n"
QUEUE_ROWS = "Day Short Medium Long\nMon-Wed 0.6 0.3 0.1\nThu 0 0 1"

SHOP_FILES = [
    *(
        f"Day\nparents: none\n{table}\n\n{QUEUE}{QUEUE_ROWS}"
        for table in (
            *("¼ each", "uniform", "each 0.25", "0.25 for each day", "Uniform (1/4 each)"),
            *("All equally likely", "<.25, .25, .25, .25>", "P(Day) = [1/4, 1/4, 1/4, 1/4]"),
            "Mon 0.25, Tue 0.25, Wed 0.25, Thu 0.25",
            "Mon: 25%; Tue: 25%; Wed: 25%; Thu: 25%",
            "Mon = 0.25, Tue = 0.25, Wed = 0.25, Thu = 0.25",
            "P(Mon) = P(Tue) = P(Wed) = P(Thu) = 1/4",
            "Day Mon Tue Wed Thu\nProb .25 .25 .25 .25",
            "Mon-Thu 0.25 each",
        )
    ),
    *(
        DAY + QUEUE + table
        for table in (
            "Day P(Short) P(Medium) P(Long) Total\nMon to Wed .6 .3 .1 1\nThu 0 0 1 1",
            "Day S M L\nMon/Tue/Wed .6 .3 .1\nThu 0 0 1",
            "Day Long Med Short\nMon, Tue or Wed .1 .3 .6\nThu 1 0 0",
            "Day Short Medium Long\nnot Thu .6 .3 .1\nThu 0 0 1",
            "Day Short Medium Long\nThu 0 0 1\nany other day .6 .3 .1",
            "Queue Mon Tue Wed Thu\nShort .6 .6 .6 0\nMedium .3 .3 .3 0\nLong .1 .1 .1 1",
            "  Mon–Wed  Thu\nShort .6 0\nMedium .3 0\nLong .1 1",
            "Mon-Wed: Short 0.6, Medium 0.3, Long 0.1\nThu: Long",
            "Mon, Tue, Wed -> (0.6, 0.3, 0.1)\nDay = Thu -> Queue = Long",
            "P(Queue | Day ≠ Thu) = <0.6, 0.3, 0.1>\nP(Long | Thu) = 1",
            "P(Long, Medium, Short | Day in {Mon, Tue, Wed}) = (.1, .3, .6)\nLong if Day = Thu",
            "Mon-Wed:\n  Short 0.6\n  Medium 0.3\n  Long 0.1\nThu:\n  Long 1",
        )
    ),
]

ALARM = read_network("""
Fire, Smoke, Test
probability: 0.1
Alarm
parents: Fire, Smoke, Test
rule: any()
""")
CAUSES = "P(Fire) = P(Smoke) = P(Test) = 0.1\n\n"

ALARM_FILES = [
    *(
        f"{CAUSES}Alarm\nparents: Fire, Smoke, Test\n{table}"
        for table in (
            "Fire Smoke Test Prob\n0 0 0 0\notherwise 1",
            "Fire Smoke Test Prob\n0 0 0 0\nall other rows: 1",
            "Fire Smoke Test Prob\n1 * * 1\n* 1 * 1\n* * 1 1\n0 0 0 0",
            "Fire Smoke Test Prob\nT - - 1\nF T - 1\nF F T 1\nF F F 0",
            "Fire Smoke Test Alarm\nF F F F\nT x x T\nx T x T\nx x T T",
            "Alarm = Fire OR Smoke OR Test",
            "Alarm is true iff Fire ∨ Smoke ∨ Test",
            "deterministic OR of its parents",
            "P(Alarm) = max(Fire, Smoke, Test)",
            "P(Alarm) = 1 if any parent is true, 0 otherwise",
            "P(Alarm = 1) = 1 if at least one cause is true; otherwise 0",
            "Alarm = 1 if Fire or Smoke or Test, else Alarm = 0",
            "P(Alarm | all false) = 0\nP(Alarm | any other combination) = 1",
            "P(Alarm | ~Fire, ~Smoke, ~Test) = 0\nP(Alarm | at least one is true) = 1",
            "P(Alarm | Fire) = 1\nP(Alarm | Smoke) = 1\nP(Alarm | Test) = 1\nP(Alarm | none) = 0",
        )
    ),
    f"{CAUSES}Alarm = Fire or Smoke or Test",
]
