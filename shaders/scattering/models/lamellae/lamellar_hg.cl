/*
label = "Bilayer"
about = "Flat bilayers with a head group on each side, of unlimited extent, far apart and at all orientations."
sketch = "sheet"
parameters = [
    {name = "length_tail", kind = "length", default = 15, label = "Length of a tail"},
    {name = "length_head", kind = "length", default = 10, label = "Length of a head"},
    {name = "sld", kind = "sld", default = 0.4, label = "Tail SLD"},
    {name = "sld_head", kind = "sld", default = 3, label = "Head SLD"},
    {name = "sld_solvent", kind = "sld", default = 6, label = "Solvent SLD"},
]
*/
#ifdef ON_HOST

bool isValid(const Parameters& p) {
    return p.length_tail + p.length_head > 0;
}

Extent extent(const Parameters& p) {
    return ball(p.length_tail + p.length_head);
}

#else

DEVICE vreal intensity(ParametersAt p, struct Wavevector q) {
    const vreal bilayer =
        bilayerAmplitude(q.length, p->length_tail, p->length_head, p->sld - p->sld_head, p->sld_head - p->sld_solvent);
    return sheetIntensity(q.length, bilayer, 2 * (p->length_tail + p->length_head));
}

#endif
