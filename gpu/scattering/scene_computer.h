#pragma once

#include "core/scattering/workbench/scene.h"
#include "gpu/scattering/scattering_evaluator.h"

namespace farfield {

/// Computes the numbers for a state's subject, for the window and the command line alike. It keeps the last
/// intensities, so that colours, masks and cuts change without evaluating the model. One thread at a time may use it.
class SceneComputer {
public:
    using Preview = std::function<void(ScatteringScene rough)>;

    explicit SceneComputer(ComputeContext& context) : m_context(context), m_evaluator(context) {}

    ScatteringScene compute(const ScatteringState& state, const JobControl& control = {}, const Preview& preview = {});

private:
    struct Evaluated {
        ScatteringRequest request;
        ScatteringResult result;
    };
    struct Binned {
        Cut cut;
        Selection selection;
        Sampling sampling;
        CutBins bins;
    };

    Sampling samplingFor(const ScatteringState& state);
    void evaluateFrozen(const std::vector<FrozenCurve>& frozen, const Sampling& sampling, const JobControl& control);
    ScatteringScene assemble(const ScatteringState& state, const Sampling& sampling, const ScatteringResult& model);
    Curves cutThrough(const ScatteringScene& scene, std::span<const std::uint8_t> used);
    Curves curvesOf(const ScatteringScene& scene) const;

    ComputeContext& m_context;
    ScatteringEvaluator m_evaluator;
    std::optional<Evaluated> m_model;
    std::vector<Evaluated> m_frozen;
    std::optional<Binned> m_binned;
    CurveSettings m_curveSettings;
    std::shared_ptr<const CurvePoints> m_curvePoints;
};

}  // namespace farfield
