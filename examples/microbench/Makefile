# Builds and runs as it is on an SW26010pro, and under swrun with its toolchain on PATH.
QUEUE = q_sw_expr
# How many times longer than the least each case runs. A real machine's noise wants 20 or more.
EFFORT = 20
CFLAGS = -O2 -fno-math-errno

microbench: host.o slave.o
	sw9gcc -mhybrid $^ -o $@ -lm_slave -lm

host.o: host.c bench.h chains.h files.h
	sw9gcc -mhost $(CFLAGS) -c $<

slave.o: slave.c bench.h chains.h
	sw9gcc -mslave -msimd $(CFLAGS) -c $<

run: microbench
	bsub -I -b -q $(QUEUE) -n 1 -cgsp 64 -cache_size 32 -share_size 1024 -host_stack 256 ./microbench $(EFFORT)

launch: launch.c slave.o
	sw9gcc -mhost $(CFLAGS) -c $<
	sw9gcc -mhybrid launch.o slave.o -o $@ -lm_slave -lm

collectives: collectives.c
	mpicc -mhost $(CFLAGS) -c $<
	mpicc -mhybrid collectives.o -o $@

cores: cores.c sparse.c cores_slave.c bench.h branches.h files.h
	sw9gcc -mhost $(CFLAGS) -c cores.c
	sw9gcc -mhost -O0 -c sparse.c
	sw9gcc -mslave -msimd $(CFLAGS) -c cores_slave.c
	sw9gcc -mhybrid cores.o sparse.o cores_slave.o -o $@ -lm_slave -lm

run-cores: cores
	bsub -I -b -q $(QUEUE) -n 1 -cgsp 64 -cache_size 32 -share_size 1024 -host_stack 256 ./cores

# These need a whole chip, and several nodes: with fewer than 8 no connection shows.
NODES = 16
run-launch: launch
	bsub -I -b -q $(QUEUE) -n 1 -cgsp 64 -mpecg 6 -cache_size 32 ./launch 6

run-collectives: collectives
	bsub -I -q $(QUEUE) -N $(NODES) -share_size 1024 ./collectives

clean:
	rm -f launch launch.o collectives collectives.o microbench host.o slave.o
	rm -f cores cores.o sparse.o cores_slave.o
