# Streaming does not depend on how large triangles are drawn, so one way is enough.
foreach(name stream_closed stream_loading)
    add_test(NAME ${name}_vulkan COMMAND test_${name})
    set_property(TEST ${name}_vulkan PROPERTY ENVIRONMENT SCREE_TEST_VULKAN=compute)
endforeach()
