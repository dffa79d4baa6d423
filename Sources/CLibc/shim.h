#include <stddef.h>

// Before 2.38, glibc declares this only under _GNU_SOURCE, so Swift does not see it.
void *memmem(const void *haystack, size_t haystack_size, const void *needle, size_t needle_size);

#ifdef __linux__
#include <malloc.h>
#include <stdint.h>

// This too is declared only under _GNU_SOURCE.
int sync_file_range(int descriptor, int64_t offset, int64_t count, unsigned int flags);
#endif
