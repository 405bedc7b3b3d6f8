// An OpenCL driver that aborts as it loads if FAULTY_DRIVER_ABORTS is set. Otherwise it has three devices: one that
// answers no query, one that fails when asked about doubles, and one that answers all.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

cl_icd_dispatch dispatch{};

struct Object {
    cl_icd_dispatch* table = &dispatch;
};

enum { Mute, Doubtful, Sound, DeviceCount };
Object platform;
Object devices[DeviceCount];

template <class Value>
cl_int answer(const Value& value, void* destination, size_t* bytes) {
    if (destination) std::memcpy(destination, &value, sizeof value);  // NOLINT(bugprone-sizeof-expression)
    if (bytes) *bytes = sizeof value;                                 // NOLINT(bugprone-sizeof-expression)
    return CL_SUCCESS;
}

cl_int platformInfo(cl_platform_id, cl_platform_info query, size_t, void* destination, size_t* bytes) {
    if (query == CL_PLATFORM_EXTENSIONS) return answer("cl_khr_icd", destination, bytes);
    return answer("OpenCL 1.1 faulty", destination, bytes);
}

cl_int deviceInfo(cl_device_id device, cl_device_info query, size_t, void* destination, size_t* bytes) {
    const auto index = reinterpret_cast<Object*>(device) - devices;
    if (query == CL_DEVICE_PLATFORM) return answer(&platform, destination, bytes);
    if (index == Mute || (index == Doubtful && query == CL_DEVICE_DOUBLE_FP_CONFIG)) return CL_INVALID_VALUE;
    if (query == CL_DEVICE_NAME) return answer("Faulty", destination, bytes);
    return answer(cl_bitfield(CL_DEVICE_TYPE_GPU), destination, bytes);
}

cl_int listDevices(cl_platform_id, cl_device_type, cl_uint room, cl_device_id* ids, cl_uint* count) {
    if (std::getenv("FAULTY_DRIVER_ABORTS")) std::abort();
    for (cl_uint index = 0; index < room; ++index) ids[index] = reinterpret_cast<cl_device_id>(&devices[index]);
    if (count) *count = DeviceCount;
    return CL_SUCCESS;
}

cl_int listPlatforms(cl_uint, cl_platform_id* ids, cl_uint* count) {
    dispatch.clGetPlatformInfo = platformInfo;
    dispatch.clGetDeviceIDs = listDevices;
    dispatch.clGetDeviceInfo = deviceInfo;
    dispatch.clRetainDevice = dispatch.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    if (ids) *ids = reinterpret_cast<cl_platform_id>(&platform);
    if (count) *count = 1;
    return CL_SUCCESS;
}

}  // namespace

void* clGetExtensionFunctionAddress(const char* name) {
    if (std::string_view(name) == "clGetPlatformInfo") return reinterpret_cast<void*>(platformInfo);
    return std::string_view(name) == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(listPlatforms) : nullptr;
}
