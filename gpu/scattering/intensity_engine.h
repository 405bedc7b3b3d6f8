#pragma once

#include <optional>

#include "core/scattering/scattering_request.h"
#include "core/scattering/smearing.h"
#include "core/scattering/structure_factor.h"
#include "gpu/scattering/factor_cache.h"

namespace farfield {

/// Computes intensities at one fidelity on one device, and keeps what the next request may reuse.
class IntensityEngine {
public:
    IntensityEngine(std::shared_ptr<Device> device, Fidelity fidelity, MapMethod method);

    const std::shared_ptr<Device>& device() const { return m_device; }

    /// `onSlow` is called before work that takes long.
    void evaluate(const ScatteringRequest& request, std::span<double> intensity, const JobControl& control,
                  const std::function<void()>& onSlow);

private:
    struct Job;

    /// The means of F² and F at a list of q.
    struct Curve {
        std::vector<double> q;
        std::vector<double> squares;
        std::vector<double> amplitudes;
    };

    /// The mean of F² on the detector. If it is smeared, the structure factor is part of it.
    struct Map {
        Sampling sampling;
        double azimuth;
        double slack;
        StructureFactor structure;
        std::shared_ptr<void> values = {};
    };

    void useSizes(SizeAverage sizes);
    const OrientationAverage& useOrientations(OrientationAverage orientations);

    void evaluate(const Job& job, const CurvePoints& points);
    void evaluate(const Job& job, const DetectorPoints& points);
    void evaluate(const Job& job, const QGrid& grid);

    std::vector<double> curveAt(const Job& job, std::vector<double> q);
    /// Calls `compute`, on the start of the job's result, unless the last map is the same.
    std::span<const double> mapFor(const Job& job, std::size_t count, bool smeared,
                                   const std::function<void(class OrientedSum&, std::span<double>)>& compute);

    std::shared_ptr<Device> m_device;
    Fidelity m_fidelity;
    MapMethod m_method;
    std::optional<SizeAverage> m_sizes;
    double m_meanVolume = 0;
    std::optional<OrientationAverage> m_orientations;
    FactorCache m_factors;
    Curve m_curve;
    std::optional<Map> m_map;
    /// Scratch for smearing a map. Touching fresh memory would take as long as the smearing.
    SmearingNodes m_nodes;
    std::vector<double> m_atNodes;
};

}  // namespace farfield
