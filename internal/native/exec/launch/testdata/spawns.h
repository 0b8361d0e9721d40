/* What spawns_host.c and spawns_slave.c share. */
enum { TILE = 32, TILES = 200, CELLS = TILE * TILES };

typedef struct {
  double *from, *to;
  int *order;        /* of the tiles */
  int tiles, cpes;   /* that share them */
  int hasty, primed; /* the tile whose data is used too soon, and the one whose reply word starts at 1 */
} job;
