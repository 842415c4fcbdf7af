"""The structure of PARARULE-Plus (Bao et al. 2022), as read off the authors' files: four families at four depths.

A slot such as `K2` is the third word drawn from pool K, and `word@4` joins its pool from depth 4 on.

    N0 K1          Bob is kind.                  K0,~D1>K2      If someone is kind and not dull then they are nice.
    H0 V1 P0       The lion sees the cat.        K0=>K1         All kind people are nice.
    V2 P0>S2       If something sees the cat...  K0:K1          Kind people are nice.

In the authors' NegationRule template at depths 4 and 5, a chain reaches an attribute that another rule negates
(K2, and at depth 5 also D2), so two labels in eight hold only if negation looks at stated facts alone. Here those
chains reach fresh attributes instead (B3, L4), and every label holds under both semantics.
"""

from typing import NamedTuple

from deduction.writing import Noun


class Family(NamedTuple):
    name: str
    noun: Noun
    attributes: dict[str, str]
    facts: str
    rules: dict[int, str]
    questions: dict[int, str]


NAMES_AND_VERBS = {
    "N": ["Alan", "Anne", "Bob", "Charlie", "Dave", "Erin", "Fiona", "Gary", "Harry"],
    "H": [
        f"the {hunter}"
        for hunter in ("bald eagle", "bear", "crocodile", "dinosaur", "leopard", "lion", "snake", "tiger", "wolf")
    ],
    "P": ["the cat", "the dog", "the mouse", "the rabbit", "the squirrel"],
    "V": ["attacks", "chases", "likes", "needs", "sees", "visits"],
}

FAMILIES = (
    Family(
        "NonNegationRule",
        "people",
        attributes={
            "B": "big high huge strong heavy@5",
            "L": "little short small thin tiny@3",
            "K": "kind nice quiet smart wealthy clever@3",
            "D": "bad dull poor rough sad imperfect@3",
        },
        facts="N0 B0; N0 B1; N0 B2; N1 L0; N1 L1; N2 K0; N2 K1; N2 K2; N3 D0; N3 D1; N3 D2",
        rules={
            2: "B0:K0; L0,L1>L2; D0,D1>D3; K0,K1>K3; L2=>L3; K0=>K1; K3=>K4; D3=>D4",
            3: "B0:K0; L0,L1>L2; D0,D1>D3; K0,K1>K3; L2>L3; L3=>L4; K0>K1; K1=>K2; K3>K4; K4=>K5; D3>D4; D4=>D5",
            4: "B0:K0; L0,L1>L2; D0,D1>D3; K0,K1>K3; L2>L3; L3>L4; L4=>D2; K0>K1; K1>K2; K2=>B3; K3>K4; K4>K5; "
            "K5=>B1; D3>D4; D4>D5; D5=>L1",
            5: "B0:K0; L0,L1>L2; D0,D1>D3; K0,K1>K3; L2>L3; L3>L4; L4>D2; D2=>D1; K0>K1; K1>K2; K2>B3; B3=>B4; K3>K4; "
            "K4>K5; K5>B1; B1=>B2; D3>D4; D4>D5; D5=>L1; L1=>L0",
        },
        questions={
            2: "N0 K1; N1 L3; N2 K4; N3 D4",
            3: "N0 K2; N1 L4; N2 K5; N3 D5",
            4: "N0 B3; N1 D2; N2 B1; N3 L1",
            5: "N0 B4; N1 D1; N2 B2; N3 L0",
        },
    ),
    Family(
        "NegationRule",
        "people",
        attributes={
            "B": "big high huge strong",
            "L": "little short small thin tiny@3",
            "K": "kind nice quiet smart wealthy clever@3",
            "D": "bad dull poor rough sad",
            "Y": "young energetic@4 fashion@5",
            "O": "experienced old famous@5",
        },
        facts="N0 B0; N0 B1; N1 L0; N1 L1; N2 K0; N3 D0; N3 D1",
        rules={
            2: "~B2>D0; ~D2>K1; K0>K2; K2,~D3>K3; D0,~B2>D4; L0,L1>D3; D3,~K2>D1; K1=>K4",
            3: "~B2>D0; ~D2>K1; K0>K2; K2,~D3>K3; D0,~B2>D4; D4=>L2; L0,L1>D3; D3,~K2>D1; D1>Y0; K1>K4; K4=>K5; K3=>O0",
            4: "~B2>D0; ~D2>K1; K0>K2; K2,~D3>K3; D0,~B2>D4; D4>L2; L2=>L3; L0,L1>D3; D3,~K2>D1; D1>Y0; Y0>Y1; K1>K4; "
            "K4>K5; K5=>B3; K3>O0; O0=>O1",
            5: "~B2>D0; ~D2>K1; K0>K2; K2,~D3>K3; D0,~B2>D4; D4>L2; L2>L3; L3=>L4; L0,L1>D3; D3,~K2>D1; D1>Y0; Y0>Y1; "
            "Y1>Y2; K1>K4; K4>K5; K5>B3; B3=>K4; K3>O0; O0>O1; O1=>O2",
        },
        questions={
            2: "N0 D4; N3 K4; N2 K3; N1 D1",
            3: "N0 L2; N3 K5; N2 O0; N1 Y0",
            4: "N0 L3; N3 B3; N2 O1; N1 Y1",
            5: "N0 L4; N3 K4; N2 O2; N1 Y2",
        },
    ),
    Family(
        "NonNegationRule-Animal",
        "animals",
        attributes={
            "S": "dull lazy rough sleepy slow tired@3 reckless@4 angry@5 boring@5",
            "F": "awful big fierce heavy strong obese@3",
            "K": "kind nice quiet round smart",
            "C": "beautiful cute furry lovely small adorable@3 funny@5",
        },
        facts="H0 S0; H0 S1; H0 S2; H0 V0 P0; H1 V1 P1; H1 F0; H1 F1; P0 K0; P0 K1; P0 K2; P1 C0; P1 C1; P1 C2",
        rules={
            2: "K0:C0; S1>V2 P0; V2 P0>S3; S0,S1>S2; C0,C1>C3; F0,F1>F2; S2=>S4; C0=>C1; F2=>F3; C3=>C4",
            3: "K0:C0; S1>V2 P0; V2 P0>S3; S0,S1>S2; C0,C1>C3; F0,F1>F2; S2>S4; S4=>S5; C0>C1; C1=>C2; F2>F3; F3=>F4; "
            "C3>C4; C4=>C5; S3=>F5",
            4: "K0:C0; S1>V2 P0; V2 P0>S3; S0,S1>S2; C0,C1>C3; F0,F1>F2; S2>S4; S4>S5; S5=>F1; C0>C1; C1>C2; C2>K2; "
            "C2=>K3; F2>F3; F3=>F4; F4=>S1; C3>C4; C4=>C5; C5=>S0; S3>F5; F5=>S6",
            5: "K0:C0; S1>V2 P0; V2 P0>S3; S0,S1>S2; C0,C1>C3; F0,F1>F2; S2>S4; S4>S5; S5>F1; F1=>F0; C0>C1; C1>C2; "
            "C2>K2; K2>K3; C2=>K4; F2>F3; F3=>F4; F4>S1; S1=>S6; C3>C4; C4=>C5; C5>S0; S0=>C6; S3>F5; F5>S7; "
            "S7=>S8",
        },
        questions={
            2: "P0 C1; H0 S4; H1 F3; P1 C4; H0 S3",
            3: "P0 C2; H0 S5; H1 F4; P1 C5; H0 F5",
            4: "P0 K2; H0 F1; H1 S1; P1 S0; H0 S6",
            5: "P0 K3; H0 F0; H1 S6; P1 C6; H0 S8",
        },
    ),
    Family(
        "NegationRule-Animal",
        "animals",
        attributes={
            "S": "dull lazy rough sleepy slow boring@4 reckless@5 tired@5",
            "F": "awful big fierce heavy strong horrible@3 powerful@4 angry@5",
            "K": "kind nice quiet round smart clever@5",
            "C": "beautiful cute furry lovely small funny@5",
        },
        facts="H0 S0; H0 S1; H1 F0; H1 F1; H0 V0 P0; H1 V1 P1; P0 K0; P1 K0; P1 C0; P1 C1",
        rules={
            2: "~K0>V2 P0; V2 P0>S2; ~K1>F0; ~F2>C2; C0>C1; C1,~F3>C3; F0,~K1>F4; S0,S1>F3; F3,~C1>F1; C2=>C4",
            3: "~K0>V2 P0; V2 P0>S2; ~K1>F0; ~F2>C2; C0>C1; C1,~F3>C3; F0,~K1>F4; S0,S1>F3; F3,~C1>F1; C2>C4; C4=>K2; "
            "C3=>K3; F4=>F5; F1=>F2; S2=>S3",
            4: "~K0>V2 P0; V2 P0>S2; ~K1>F0; ~F2>C2; C0>C1; C1,~F3>C3; F0,~K1>F4; S0,S1>F3; F3,~C1>F1; C2>C4; C4>K2; "
            "K2=>K1; C3=>K3; K3=>K4; F4>F5; F5=>S3; F1>F2; F2=>S4; S2=>S5; S5=>F6",
            5: "~K0>V2 P0; V2 P0>S2; ~K1>F0; ~F2>C2; C0>C1; C1,~F3>C3; F0,~K1>F4; S0,S1>F3; F3,~C1>F1; C2>C4; C4>K2; "
            "K2>K1; K1=>K3; C3=>K4; K4>K5; K5=>C5; F4>F5; F5>S3; S3=>S4; F1>F2; F2>S5; S5=>S6; S2=>S7; S7>F6; "
            "F6=>F7",
        },
        questions={
            2: "H0 F4; P1 C4; P1 C3; H0 F1; H0 S2",
            3: "H0 F5; P1 K2; P1 K3; H0 F2; H0 S3",
            4: "H0 S3; P1 K1; P1 K4; H0 S4; H0 F6",
            5: "H0 S4; P1 K3; P1 C5; H0 S6; H0 F7",
        },
    ),
)
