"""Sixty laws for `laws.py`: a name, a formula, and the range of each input.

Every third law is unseen: it was not run while `regress` was being tuned.
The physics is textbook material, with ranges that keep each law finite.
"""

LAWS = [
    # Nguyen's problems
    ("Nguyen 1", "x^3 + x^2 + x", "x -1 1"),
    ("Nguyen 3", "x^5 + x^4 + x^3 + x^2 + x", "x -1 1"),
    ("Nguyen 2", "x^4 + x^3 + x^2 + x", "x -1 1"),
    ("Nguyen 5", "sin(x^2) * cos(x) - 1", "x -1 1"),
    ("Nguyen 7", "log(x + 1) + log(x^2 + 1)", "x 0 2"),
    ("Nguyen 6", "sin(x) + sin(x + x^2)", "x -1 1"),
    ("Nguyen 8", "sqrt(x)", "x 0 4"),
    ("Nguyen 9", "sin(x) + sin(y^2)", "x 0 1, y 0 1"),
    ("Nguyen 4", "x^6 + x^5 + x^4 + x^3 + x^2 + x", "x -1 1"),
    ("Nguyen 10", "2 * sin(x) * cos(y)", "x 0 1, y 0 1"),
    ("Nguyen 12", "x^4 - x^3 + y^2 / 2 - y", "x 0 1, y 0 1"),
    ("Nguyen 11", "x^y", "x 0.1 1, y 0 1"),
    # Physics
    ("gravity", "6.674 * m * n / r^2", "m 1 5, n 1 5, r 1 5"),
    ("pendulum", "6.283185307179586 * sqrt(l / g)", "l 1 5, g 1 10"),
    ("Poiseuille flow", "0.39269908169872414 * p * r^4 / (m * l)", "p 1 5, r 1 3, m 1 5, l 1 5"),
    ("centre of mass", "(m * r + n * s) / (m + n)", "m 1 5, n 1 5, r 1 5, s 1 5"),
    ("velocity addition", "(u + v) / (1 + u * v / c^2)", "u 1 5, v 1 5, c 1 5"),
    ("thin lens", "1 / (1 / d + n / e)", "d 1 5, e 1 5, n 1 5"),
    ("Lorentz force", "q * (e + b * v * sin(t))", "q 1 5, e 1 5, b 1 5, v 1 5, t 1 5"),
    ("relativistic mass", "m / sqrt(1 - v^2 / c^2)", "m 1 5, v 1 2, c 3 10"),
    ("relativistic Doppler", "w * (1 + v / c) / sqrt(1 - v^2 / c^2)", "w 1 5, v 1 2, c 3 10"),
    ("distance", "sqrt((a - b)^2 + (c - d)^2)", "a 1 5, b 1 5, c 1 5, d 1 5"),
    ("potential difference", "g * m * n * (1 / s - 1 / r)", "g 1 5, m 1 5, n 1 5, r 1 5, s 1 5"),
    ("law of cosines", "sqrt(a^2 + b^2 - 2 * a * b * cos(t))", "a 1 5, b 1 5, t 1 3"),
    ("normal density", "exp(-((x - m) / s)^2 / 2) / (2.5066282746310002 * s)", "x 1 3, m 1 3, s 1 3"),
    ("isothermal work", "n * k * t * log(v / u)", "n 1 5, k 1 5, t 1 5, u 1 5, v 1 5"),
    ("barometric formula", "n * exp(-m * g * h / t)", "n 1 5, m 1 2, g 1 2, h 1 2, t 2 6"),
    ("oscillator energy", "m * (w^2 + u^2) * x^2 / 4", "m 1 3, w 1 3, u 1 3, x 1 3"),
    ("Planck oscillator", "w / (exp(w / t) - 1)", "w 1 5, t 1 5"),
    ("kinetic energy", "m * (u^2 + v^2 + w^2) / 2", "m 1 5, u 1 5, v 1 5, w 1 5"),
    ("interference", "a + b + 2 * sqrt(a * b) * cos(d)", "a 1 5, b 1 5, d 1 5"),
    ("driven oscillator", "q * e / (m * (u^2 - w^2))", "q 1 3, e 1 3, m 1 3, u 3 5, w 1 2"),
    ("Compton scattering", "e / (1 + e / m * (1 - cos(t)))", "e 1 3, m 1 3, t 1 3"),
    ("van der Waals", "8.314 * t / (v - 0.43) - 3.6 / v^2", "t 1 5, v 1 5"),
    ("diode", "i * (exp(q * v / t) - 1)", "i 1 5, q 1 2, v 1 2, t 1 3"),
    ("projectile range", "v^2 * sin(2 * t) / g", "v 1 5, t 0.1 1.5, g 1 10"),
    ("series impedance", "sqrt(r^2 + (w * l - 1 / (w * c))^2)", "r 1 3, w 1 3, l 1 3, c 1 3"),
    ("Lorentz boost", "(x - u * t) / sqrt(1 - u^2 / c^2)", "x 5 10, u 1 2, t 1 2, c 3 10"),
    ("Clausius-Mossotti", "1 + n * a / (1 - n * a / 3)", "n 0 1, a 0 1"),
    # Ratios and roots
    ("Michaelis-Menten", "3.7 * x / (1.3 + x)", "x 0.1 10"),
    ("rational", "(1.5 * x^2 + 0.7) / (x^2 + 0.8 * x + 2.2)", "x -3 3"),
    ("Hill", "2.4 * x^2.7 / (5.1 + x^2.7)", "x 0.2 5"),
    ("Lorentzian peak", "2.5 / ((x - 1.2)^2 + 0.6)", "x -3 5"),
    ("Lennard-Jones", "4.4 / r^12 - 3.1 / r^6", "r 0.95 2.5"),
    ("substrate inhibition", "4.2 * x / (0.9 + x + 0.35 * x^2)", "x 0.1 10"),
    ("hyperbola", "1.8 * sqrt(x^2 + 2.3) - 0.4 * x", "x -4 4"),
    ("Cobb-Douglas", "1.01 * k^0.27 * l^0.73", "k 1 10, l 1 10"),
    ("Sutherland", "1.458 * t^1.5 / (t + 1.104)", "t 0.5 8"),
    # Constants inside exp, log and sin
    ("decay", "2.7 * exp(-0.63 * x) + 0.4", "x 0 6"),
    ("sine", "1.9 * sin(2.3 * x + 0.7)", "x -3 3"),
    ("Arrhenius", "37 * sqrt(t) * exp(-4.6 / t)", "t 1 6"),
    ("logistic", "5.2 / (1 + exp(2.9 - 1.4 * x))", "x -1 6"),
    ("damped cosine", "3.1 * exp(-0.35 * x) * cos(2.6 * x)", "x 0 6"),
    ("Gompertz", "4.3 * exp(-2.8 * exp(-0.7 * x))", "x 0 7"),
    ("two decays", "3.3 * exp(-1.9 * x) + 1.2 * exp(-0.3 * x)", "x 0 6"),
    ("Gaussian peak", "2.2 * exp(-(x - 1.4)^2 / 0.9) + 0.5", "x -2 5"),
    ("trend and season", "0.6 * x + 1.3 * sin(3.1 * x + 0.4)", "x 0 8"),
    ("travelling wave", "a * sin(1.7 * x - 2.4 * t)", "a 1 3, x 0 3, t 0 2"),
    ("rocket", "2.9 * log(1 + 1.6 * f / m) - 0.98 * t", "f 1 5, m 1 5, t 1 3"),
    ("Morse potential", "4.7 * (1 - exp(-1.2 * (r - 0.74)))^2", "r 0.4 4"),
]
TUNING = [law for k, law in enumerate(LAWS) if k % 3 != 2]
UNSEEN = LAWS[2::3]
