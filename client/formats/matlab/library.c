#include "client/formats/matlab/library.h"

#include <stdio.h>

static char complaint[160];

/* A warning is how matio says that a read came up short. */
static void keep_first(int level, char *message)
{
    if (level <= MATIO_LOG_LEVEL_WARNING && !*complaint)
        snprintf(complaint, sizeof complaint, "%s", message);
}

void matio_begin(void)
{
    *complaint = '\0';
    Mat_LogInitFunc("gpublas", keep_first);
}

const char *matio_complaint(void)
{
    return *complaint ? complaint : NULL;
}
