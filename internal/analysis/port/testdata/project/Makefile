model: build/state.o build/main.o
	$(FC) $^ -o $@

build/%.o: src/%.F
	mkdir -p build
	cpp -P -traditional $< >build/$*.f90
	cd build; $(FC) -O2 -c $*.f90

build/main.o: src/mixing.h
