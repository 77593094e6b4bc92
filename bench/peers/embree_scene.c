#include "embree_scene.h"

static void report_error(void *user, enum RTCError code, const char *message)
{
    (void)user;
    die("Embree error %d: %s", (int)code, message);
}

RTCDevice embree_device(void)
{
    /* By default Embree keeps away from its widest instructions. */
    RTCDevice device = rtcNewDevice("frequency_level=simd512");
    if (!device) die("cannot start Embree");
    rtcSetDeviceErrorFunction(device, report_error, NULL);
    return device;
}

static RTCScene scene_of(RTCDevice device, RTCGeometry geometry, enum RTCBuildQuality quality)
{
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

RTCScene embree_mesh(RTCDevice device, const mesh *source, enum RTCBuildQuality quality)
{
    RTCGeometry triangles = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, source->positions, 0,
                               sizeof *source->positions, source->vertex_count);
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, source->indices, 0,
                               3 * sizeof *source->indices, source->triangle_count);
    return scene_of(device, triangles, quality);
}

RTCScene embree_instances(RTCDevice device, RTCScene object, const float *matrices, size_t count)
{
    RTCGeometry copies = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    rtcSetGeometryInstancedScene(copies, object);
    rtcSetSharedGeometryBuffer(copies, RTC_BUFFER_TYPE_TRANSFORM, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, matrices, 0,
                               12 * sizeof *matrices, count);
    return scene_of(device, copies, RTC_BUILD_QUALITY_HIGH);
}
