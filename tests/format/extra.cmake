target_link_options(test_format_failures PRIVATE LINKER:--wrap=pread,--wrap=pwrite,--wrap=fwrite)
