/* Baseline: a learner that counts the trigrams of paths drawn from a table, as tuned scalar C.
 * gcc -O3 -march=native trigrams.c -o trigrams && ./trigrams INFANTS EVENTS < TABLE
 * TABLE has a line for each path, commonest first: its count, its length and its trigrams' numbers.
 * Prints the mean count of trigram 0, and millions of events per CPU-second. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TRIGRAMS = 1210, MOST_PATHS = 256, LONGEST = 16 };

static uint64_t state = 88172645463325252ULL;
static int paths, length[MOST_PATHS], trigram[MOST_PATHS][LONGEST];
static uint64_t edge[MOST_PATHS], total;
static double counts[TRIGRAMS];

static inline uint64_t below(uint64_t bound) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return ((state >> 32) * bound) >> 32;
}

static double learn(int events) {
    for (int t = 0; t < TRIGRAMS; t++) counts[t] = 0.5;
    for (int event = 0; event < events; event++) {
        uint64_t pick = below(total);
        int path = 0;
        while (pick >= edge[path]) path++;
        for (int t = 0; t < length[path]; t++) counts[trigram[path][t]] += 1;
    }
    return counts[0];
}

int main(int argc, char **argv) {
    int infants = atoi(argv[1]), events = atoi(argv[2]), count;
    for (; scanf("%d %d", &count, &length[paths]) == 2; paths++) {
        edge[paths] = total += count;
        for (int t = 0; t < length[paths]; t++)
            if (scanf("%d", &trigram[paths][t]) != 1) return 1;
    }
    double sum = 0;
    clock_t start = clock();
    for (int i = 0; i < infants; i++) sum += learn(events);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.1f %.1f\n", sum / infants, infants * (double)events / seconds / 1e6);
}
