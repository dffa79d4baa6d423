#include <stddef.h>

// Before 2.38, glibc declares this only under _GNU_SOURCE, so Swift does not see it.
void *memmem(const void *haystack, size_t haystack_size, const void *needle, size_t needle_size);

#ifdef __linux__
#include <malloc.h>
#endif
