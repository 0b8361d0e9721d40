FFLAGS = -O2

column: main.o column.o
	$(FC) $(FFLAGS) $^ -o $@

main.o: column.o

%.o: %.f90
	$(FC) $(FFLAGS) -c $<
