# Builds and runs as it is on an SW26010pro, and under swrun with its toolchain on PATH.
QUEUE = q_sw_expr
# How many times longer than the least each case runs. A real machine's noise wants 20 or more.
EFFORT = 20
CFLAGS = -O2 -fno-math-errno

microbench: host.o slave.o
	sw9gcc -mhybrid $^ -o $@ -lm_slave -lm

host.o: host.c bench.h chains.h
	sw9gcc -mhost $(CFLAGS) -c $<

slave.o: slave.c bench.h chains.h
	sw9gcc -mslave -msimd $(CFLAGS) -c $<

run: microbench
	bsub -I -b -q $(QUEUE) -n 1 -cgsp 64 -cache_size 32 -share_size 1024 -host_stack 256 ./microbench $(EFFORT)

clean:
	rm -f microbench host.o slave.o
