#pragma once

#include "gpu/device.h"

namespace farfield {

/// Throws a DeviceError unless the error-free transforms are exact on the device, in each precision that it has.
void selfTest(Device& device);

/// The speed that was measured for `identity`, which names a device and its driver; measures it the first time.
DeviceSpeed rememberedSpeed(Device& device, const QString& identity);

}  // namespace farfield
