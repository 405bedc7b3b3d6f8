#include "gpu/fractal/picture/picture_passes.h"

#include "core/progress.h"
#include "gpu/fractal/engine/pixel_pipeline.h"

namespace farfield::fractal {
namespace {

constexpr int kPilotLattice = 8, kPreviewLattice = 32;

std::int64_t pixelsOn(const RenderRequest& request, int lattice) {
    return std::int64_t(request.area().width() / lattice) * (request.area().height() / lattice);
}

/// The finest lattice, from `least` on, with at most so many pixels.
int latticeWithin(const RenderRequest& request, int least, std::int64_t mostPixels) {
    while (pixelsOn(request, least) > mostPixels) least *= 2;
    return least;
}

int pilotLattice(const RenderRequest& request) {
    constexpr int kLeastPixels = 512, kMostPixels = 1 << 18;
    int lattice = latticeWithin(request, kPilotLattice, kMostPixels);
    while (lattice > 1 && pixelsOn(request, lattice) < kLeastPixels) lattice /= 2;
    return lattice;
}

}  // namespace

PicturePasses::PicturePasses(RenderRequest request, const AutomaticLimit::Outlook& outlook, RunPass runPass,
                             const JobControl& control, OnPartial onPartial)
    : m_request(std::move(request)),
      m_limit(outlook),
      m_runPass(std::move(runPass)),
      m_control(control),
      m_onPartial(std::move(onPartial)),
      m_given(m_request.limit && !m_onPartial ? KnownPixels::LateEscapes::Drop : KnownPixels::LateEscapes::Keep) {
    m_given.add(m_request.known, {-m_request.knownShift});
}

Field PicturePasses::picture() {
    if (m_request.limit && !m_onPartial) return run(m_request.lattice, *m_request.limit, m_given, 1, {});
    const int lattice = std::max(pilotLattice(m_request), m_request.lattice);
    const Field pilot = runPilot(lattice);
    // Computing one pixel in 64 again is quicker than leaving it out.
    const bool reusesPilot = m_onPartial || lattice < kPilotLattice;
    return runToTheEnd(m_request.lattice, reusesPilot ? knownWith(pilot, lattice) : m_given, Census(pilot));
}

std::int64_t PicturePasses::limit() {
    constexpr int kTellingEscapes = 2000, kMostPixels = 1 << 22;
    if (m_request.limit) return *m_request.limit;
    const int lattice = pilotLattice(m_request);
    const Field pilot = runPilot(lattice);
    const Census census(pilot);
    if (census.escaped >= kTellingEscapes) return m_limit.value();
    return runToTheEnd(latticeWithin(m_request, 1, kMostPixels), knownWith(pilot, lattice), census).limit;
}

Field PicturePasses::run(int lattice, std::int64_t limit, const KnownPixels& known, double share,
                         const OnPartial& onPartial) {
    RenderRequest request = m_request;
    request.lattice = lattice;
    request.limit = limit;
    const double before = m_progress;
    m_progress += share * (1 - before);
    return m_runPass({request, known, partOf(m_control, PixelPipeline::kStage, before, m_progress), onPartial});
}

KnownPixels PicturePasses::knownWith(const Field& field, int lattice) const {
    KnownPixels known = m_given;
    known.add(field, placement(lattice));
    return known;
}

bool PicturePasses::deepenPreview(AutomaticLimit& limit, Field& preview) {
    preview = run(kPreviewLattice, limit.value(), knownWith(preview, kPreviewLattice), 0, {});
    const Census census(preview);
    const bool deepens = limit.deepensPilot(census);
    if (census.escaped > 0 || !deepens) show(preview, kPreviewLattice);
    return deepens;
}

// Even the pilot of a slow view takes seconds, so a coarser lattice then runs ahead. That is only shown, and so may
// go by the clock.
Field PicturePasses::runPilot(int lattice) {
    constexpr double kSlowMilliseconds = 8;
    // For progress. The pilot looks further than the picture, and its pixels fill their vectors less well.
    constexpr double kPilotPixelCost = 3;
    AutomaticLimit previewLimit = m_limit;
    Field preview, pilot;
    bool previews = m_onPartial && lattice == kPilotLattice;
    for (bool deepens = true; deepens;) {
        while (previews && (!preview.escapes || m_sinceStart.milliseconds() > kSlowMilliseconds))
            previews = deepenPreview(previewLimit, preview);
        const double share = kPilotPixelCost / (kPilotPixelCost + lattice * lattice);
        pilot = run(lattice, m_limit.value(), knownWith(pilot, lattice), share, {});
        const Census census(pilot);
        deepens = m_limit.deepensPilot(census);
        if (!deepens || (census.escaped > 0 && !previews && pilot.limit >= preview.limit)) show(pilot, lattice);
    }
    return pilot;
}

Field PicturePasses::runToTheEnd(int lattice, KnownPixels known, const Census& pilot) {
    for (double share = m_limit.shareOfNextPass(pilot, true);;) {
        Field field = run(lattice, m_limit.value(), known, share, m_onPartial);
        const Census census = Census::ofLateEscapes(field);
        if (m_limit.deepensPicture(census)) {
            show(field, lattice);
            known = knownWith(field, lattice);
            share = m_limit.shareOfNextPass(census, false);
            continue;
        }
        field.limit = m_limit.value();
        if (census.beyondLimit == 0) return field;
        KnownPixels withinLimit(KnownPixels::LateEscapes::Drop);
        withinLimit.add(field, {});
        return withinLimit.gathered(field.size, field.limit, {}, m_request.wantDistance);
    }
}

void PicturePasses::show(const Field& field, int lattice) const {
    constexpr double kQuickMilliseconds = 16;
    if (!m_onPartial || m_sinceStart.milliseconds() < kQuickMilliseconds) return;
    if (lattice == 1) {
        m_onPartial(field);
    } else {
        const KnownPixels known = knownWith(field, lattice);
        m_onPartial(known.gathered(m_request.area().size(), field.limit, placement(1), m_request.wantDistance));
    }
}

}  // namespace farfield::fractal
