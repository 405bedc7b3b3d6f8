#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "core/job_control.h"
#include "gpu/fractal/device_reference.h"
#include "gpu/fractal/field_buffer.h"
#include "gpu/fractal/frame_constants.h"
#include "gpu/fractal/layout.h"

namespace farfield {

/// Takes batches of pixels through a method's kernels, round by round, into a field.
class PixelPipeline {
public:
    /// Its name in reports of progress.
    static constexpr char kStage[] = "Pixels";

    struct Frame {
        const FrameConstants& constants;
        const DeviceReference& reference;
        std::span<const layout::Tile> tiles;
        FieldBuffer& field;
        /// Some pixels of the field are finished already.
        bool partlyKnown;
    };

    /// Builds the method's programs, if need be.
    static void prepare(Device& device, const Method& method);

    PixelPipeline(Device& device, const Method& method, const Frame& frame, const JobControl& control);

    /// Finishes `count` tiles from `first` on.
    void run(int first, int count);

private:
    struct Stage {
        Kernel kernel;
        BufferPtr constants;
        BufferPtr nodes;
        std::int64_t limit;
        int firstSteps;
        int stepCost;
    };

    /// What one batch needs. The lists take turns.
    struct Lists {
        BufferPtr input, kept, passed;
        std::array<int, layout::TALLIES> tallies{};
        BufferPtr tallyBuffer;
    };

    void planStages(const Method& method);
    std::unique_ptr<Lists> takeLists();
    void runBatch(int firstTile, int tileCount, Lists& lists);
    /// Runs a stage until none of `turn`'s pixels is left in it. Returns how many passed.
    int runStage(const Stage& stage, layout::Round turn, Lists& lists);
    void launch(const Stage& stage, layout::Round turn, Lists& lists);
    int nextSteps(const Stage& stage, const layout::Round& turn, int kept) const;

    Device& m_device;
    Frame m_frame;
    const JobControl& m_control;
    BufferPtr m_tiles;
    BufferPtr m_orbit;
    std::vector<Stage> m_stages;
    Stage m_finish;
    bool m_extended;
    double m_workPerSlice;
    double m_width;  ///< Fewer pixels than this take no less time.
    int m_batchTiles;
    int m_capacity;
    std::size_t m_listBytes;
    std::atomic<int> m_finishedTiles = 0;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Lists>> m_idleLists;
};

}  // namespace farfield
