/* Finds the word that a mistyped one was meant to be. */
#ifndef CLIENT_CLI_SUGGEST_H
#define CLIENT_CLI_SUGGEST_H

typedef struct {
    const char *typed;
    const char *word; /* the best so far, or NULL if none is near */
    int distance;
} suggestion;

suggestion suggestion_for(const char *typed);

/* Suggests `word` if what was typed is nearest to `spelling`. */
void suggestion_consider(suggestion *s, const char *spelling, const char *word);

#endif
