/*
label = "Polymer blend (RPA)"
about = """\
An incompressible melt of up to four Gaussian polymers, A to D, mixed (+) or joined in blocks (:), in the random \
phase approximation. D takes up the volume that the others leave."""
derived = ["first", "fraction[4]", "bonded[3]"]
sketch = "blend"
parameters = [
    {name = "case_num", kind = "choice", default = 1, label = "Mixture", choices = [
        "C+D", "C:D", "B+C+D", "B+C:D", "B:C:D", "A+B+C+D", "A+B+C:D", "A+B:C:D", "A:B+C:D", "A:B:C:D"]},
    {name = "N", copies = 4, kind = "number", default = 1000, min = 1, slider = [1, 1e5], label = "Segments of polymer"},
    {name = "Phi", copies = 4, kind = "number", default = 0.25, min = 0, max = 1, label = "Volume fraction of polymer"},
    {name = "v", copies = 4, kind = "number", default = 100, unit = "mL/mol", min = 0, slider = [10, 1000], label = "Segment volume of polymer"},
    {name = "L", copies = 4, kind = "number", default = 10, unit = "fm", slider = [-50, 150], label = "Scattering length of polymer"},
    {name = "b", copies = 4, kind = "length", default = 5, label = "Segment length of polymer", dispersible = false},
    {name = "K12", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of A and B"},
    {name = "K13", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of A and C"},
    {name = "K14", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of A and D"},
    {name = "K23", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of B and C"},
    {name = "K24", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of B and D"},
    {name = "K34", kind = "number", default = -0.0004, slider = [-0.002, 0.002], label = "χ/v of C and D"},
]
*/
#ifdef ON_HOST

int firstPolymer(const Parameters& p) {
    return p.case_num < 2 ? 2 : p.case_num < 5 ? 1 : 0;
}

bool uses(const Parameters& p, std::string_view name) {
    const auto digit = name.find_first_of("1234");
    return digit == std::string_view::npos || (name != "Phi4" && name[digit] - '1' >= firstPolymer(p));
}

bool isValid(const Parameters& p) {
    return std::ranges::min(p.v) > 0;
}

void derive(Parameters& p) {
    // For each mixture, whether A is joined to B, B to C, and C to D.
    constexpr std::string_view kBonds[] = {"+++", "++:", "+++", "++:", "+::", "+++", "++:", "+::", ":+:", ":::"};
    p.first = firstPolymer(p);
    p.fraction[3] = 1;
    for (int i = 0; i < 3; ++i) {
        p.bonded[i] = kBonds[std::lround(p.case_num)][i] == ':' ? 1 : 0;
        p.fraction[i] = i < p.first ? 0 : p.Phi[i];
        p.fraction[3] -= p.fraction[i];
    }
    if (p.fraction[3] < 0) refuse("The volume fractions of the polymers add up to more than 1.");
}

double work(const Parameters&, double) {
    return 600;
}

#else

// The correlations of chains that do not interact, less what would change the total density.
ROUTINE void idealCorrelations(ParametersAt p, vreal q, vreal ideal[4][4]) {
    vreal fromEnd[4], acrossBlock[4], rowSum[4], total = 0.0;
    for (int i = 0; i < 4; ++i) {
        const real mass = p->N[i] * p->fraction[i] * p->v[i];
        const vreal x = squared(q * p->b[i]) * (p->N[i] / 6);
        fromEnd[i] = sqrt(mass) * chainAmplitude(x);
        acrossBlock[i] = decay(x);
        ideal[i][i] = mass * debye(x);
        vreal between = 1.0;
        for (int j = i - 1; j >= 0; --j) {
            between *= p->bonded[j];
            ideal[i][j] = ideal[j][i] = fromEnd[i] * between * fromEnd[j];
            between *= acrossBlock[j];
        }
    }
    for (int i = 0; i < 4; ++i) total += rowSum[i] = ideal[i][0] + ideal[i][1] + ideal[i][2] + ideal[i][3];
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) ideal[i][j] -= rowSum[i] * rowSum[j] / total;
    }
}

DEVICE vreal determinant(const vreal* a, const vreal* b, const vreal* c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// With D eliminated, the correlations S solve (1 + S0 V) S = S0. Cramer's rule gives their product with the contrasts.
DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const real chi[3][4] = {{0, p->K12, p->K13, p->K14}, {p->K12, 0, p->K23, p->K24}, {p->K13, p->K23, 0, p->K34}};
    vreal ideal[4][4], columns[3][3], right[3];
    real contrast[3];
    idealCorrelations(p, q.length, ideal);
    for (int i = 0; i < 3; ++i) contrast[i] = p->L[i] / p->v[i] - p->L[3] / p->v[3];
    for (int i = 0; i < 3; ++i) {
        right[i] = ideal[i][0] * contrast[0] + ideal[i][1] * contrast[1] + ideal[i][2] * contrast[2];
        for (int j = 0; j < 3; ++j) {
            columns[j][i] = i == j ? 1.0 : 0.0;
            for (int k = 0; k < 3; ++k) columns[j][i] += ideal[i][k] * (chi[k][j] - chi[k][3] - chi[j][3]);
        }
    }
    vreal sum = 0.0;
    for (int i = 0; i < 3; ++i) sum += contrast[i] * determinant(right, columns[(i + 1) % 3], columns[(i + 2) % 3]);
    // Avogadro's number, and fm² in cm².
    return 6.02214076e-3 * sum / determinant(columns[0], columns[1], columns[2]);
}

#endif
