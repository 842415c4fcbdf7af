"""The figures that Bao et al. (2022) print. None of them is a measurement of ours."""

CITATION = (
    "Bao et al. (2022), Multi-Step Deductive Reasoning Over Natural Language: "
    "An Empirical Study on Out-of-Distribution Generalisation"
)

GLOVE_SIZE = 100
ROBERTA = "roberta-large"
RECURRENT = ("ima-glove", "mac-glove", "dmn-glove", "imasm-glove", "lstm-glove", "ima-glove-ga")

# Questions of depths 0 to 5 in the train, validation and test splits.
QUESTION_COUNTS: dict[str, tuple[tuple[int | None, ...], ...]] = {
    "PARARULES": (
        (290435, 157440, 75131, 48010, 9443, 7325),
        (41559, 22276, 10833, 6959, 1334, 1038),
        (83119, 45067, 21496, 13741, 2691, 2086),
    ),
    "PARARULE-Plus": (
        (None, None, 89952, 90016, 90010, 90022),
        (None, None, 16204, 16154, 16150, 16150),
        (None, None, 2708, 2694, 2704, 2692),
    ),
    "CONCEPTRULES V2 (full)": (
        (2074360, 1310622, 873748, 436874, None, None),
        (115148, 72810, 48540, 24270, None, None),
        (115468, 72810, 48540, 24270, None, None),
    ),
    "CONCEPTRULES V2 (simplified)": (
        (131646, 74136, 49424, 24712, None, None),
        (7166, 4116, 2744, 1372, None, None),
        (7362, 4116, 2744, 1372, None, None),
    ),
}

# For each model, a row for each training set with a figure for each test set, in the order of `grids`.
# The paper prints Tables 6 to 8 the other way round.
ACCURACIES: dict[str, dict[str, tuple[tuple[float, ...], ...]]] = {
    "table4": {
        "ima-glove": ((0.861, 0.853, 0.830, 0.842, 0.810, 0.792, 0.705),),
        "mac-glove": ((0.792, 0.776, 0.750, 0.763, 0.737, 0.701, 0.652),),
        "dmn-glove": ((0.846, 0.843, 0.817, 0.827, 0.789, 0.779, 0.666),),
        "imasm-glove": ((0.864, 0.855, 0.824, 0.838, 0.801, 0.782, 0.608),),
        "lstm-glove": ((0.500, 0.500, 0.500, 0.499, 0.499, 0.500, 0.500),),
        "ima-glove-ga": ((0.950, 0.943, 0.919, 0.927, 0.883, 0.879, 0.741),),
        ROBERTA: ((0.986, 0.985, 0.977, 0.979, 0.972, 0.967, 0.949),),
    },
    "table5": {
        "ima-glove": ((0.994, 0.729), (0.844, 0.997)),
        "ima-glove-ga": ((0.998, 0.747), (0.851, 0.999)),
        ROBERTA: ((0.997, 0.503), (0.927, 0.995)),
    },
    "table6": {
        "ima-glove": (
            (0.999, 0.998, 0.997),
            (0.998, 0.999, 0.998),
            (0.990, 0.988, 0.981),
            (0.997, 0.995, 0.991),
            (0.998, 0.998, 0.996),
            (0.997, 0.997, 0.997),
        ),
        "ima-glove-ga": (
            (0.993, 0.993, 0.988),
            (0.996, 0.999, 1.000),
            (0.987, 0.974, 0.994),
            (0.987, 0.986, 0.989),
            (0.991, 0.991, 0.997),
            (0.997, 0.995, 0.994),
        ),
        ROBERTA: (
            (0.998, 0.997, 0.987),
            (0.975, 0.972, 0.951),
            (0.831, 0.885, 0.984),
            (0.995, 0.993, 0.988),
            (0.975, 0.972, 0.951),
            (0.971, 0.965, 0.936),
        ),
    },
    "table7": {
        ROBERTA: (
            (0.971, 0.943, 0.933, 0.562, 0.481, 0.452, 0.573),
            (0.946, 0.907, 0.902, 0.902, 0.863, 0.856, 0.579),
            (0.968, 0.933, 0.932, 0.926, 0.904, 0.916, 0.962),
            (0.953, 0.909, 0.902, 0.907, 0.888, 0.933, 0.594),
        ),
    },
    "table8": {
        ROBERTA: (
            (0.946, 0.877, 0.868, 0.771, 0.675, 0.661, 0.557),
            (0.901, 0.847, 0.873, 0.862, 0.852, 0.888, 0.593),
            (0.965, 0.937, 0.927, 0.904, 0.897, 0.923, 0.970),
            (0.963, 0.881, 0.839, 0.826, 0.832, 0.934, 0.649),
        ),
    },
}
