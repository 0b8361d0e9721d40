! A shallow-water model of a rotating channel: MPI across core groups, OpenMP target within each.
! Each rank holds a band of rows, and exchanges one row of halo with its neighbours.
! Arguments: columns, rows, steps, and a file to save the final height in.
module channel
  use mpi
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: gravity = 9.81_dp, depth = 100, coriolis = 1e-4_dp, dx = 2000, dt = 20
  integer :: nx, ny, rows, first, rank, ranks, south, north, error
  ! On a staggered grid: u is on a cell's east side, and v on its north side.
  real(dp), allocatable :: h(:, :), u(:, :), v(:, :), next(:, :)

contains

  ! The rows before those of a rank.
  elemental integer function rows_before(r)
    integer, intent(in) :: r
    rows_before = r * ny / ranks
  end function

  ! A mound of water at rest.
  subroutine start()
    integer :: i, j
    first = rows_before(rank)
    rows = rows_before(rank + 1) - first
    south = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    north = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    allocate (h(nx, 0:rows + 1), u(nx, 0:rows + 1), v(nx, 0:rows + 1), next(nx, 0:rows + 1))
    !$omp target teams distribute parallel do collapse(2)
    do j = 0, rows + 1
      do i = 1, nx
        h(i, j) = depth + exp(-50 * ((real(i, dp) / nx - 0.5_dp)**2 + (real(first + j, dp) / ny - 0.4_dp)**2))
        u(i, j) = 0
        v(i, j) = 0
      end do
    end do
  end subroutine

  subroutine exchange(field)
    real(dp), intent(inout), asynchronous :: field(nx, 0:rows + 1)
    integer :: requests(4)
    call MPI_Irecv(field(1, 0), nx, MPI_DOUBLE_PRECISION, south, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Irecv(field(1, rows + 1), nx, MPI_DOUBLE_PRECISION, north, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(field(1, rows), nx, MPI_DOUBLE_PRECISION, north, 0, MPI_COMM_WORLD, requests(3), error)
    call MPI_Isend(field(1, 1), nx, MPI_DOUBLE_PRECISION, south, 0, MPI_COMM_WORLD, requests(4), error)
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE, error)
  end subroutine

  ! Forward and backward in time: each field is moved on with the newest values of the others.
  subroutine step()
    real(dp), allocatable :: spare(:, :)
    call push_east(nx, rows, h, v, u)
    call exchange(u)
    call push_north(nx, min(rows, ny - 1 - first), h, u, v) ! v stays 0 at the northern wall
    call exchange(v)
    call move_water(nx, rows, h, u, v, next)
    call move_alloc(h, spare)
    call move_alloc(next, h)
    call move_alloc(spare, next)
    call exchange(h)
  end subroutine

  subroutine push_east(n, m, h, v, u)
    integer, value :: n, m
    real(dp) :: h(n, 0:m), v(n, 0:m), u(n, 0:m)
    integer :: i, j, east
    !$omp target teams distribute parallel do collapse(2) private(east)
    do j = 1, m
      do i = 1, n
        east = merge(1, i + 1, i == n)
        u(i, j) = u(i, j) + dt * (coriolis * (v(i, j) + v(east, j) + v(i, j - 1) + v(east, j - 1)) / 4 &
                                  - gravity / dx * (h(east, j) - h(i, j)))
      end do
    end do
  end subroutine

  subroutine push_north(n, m, h, u, v)
    integer, value :: n, m
    real(dp) :: h(n, 0:m + 1), u(n, 0:m + 1), v(n, 0:m)
    integer :: i, j, west
    !$omp target teams distribute parallel do collapse(2) private(west)
    do j = 1, m
      do i = 1, n
        west = merge(n, i - 1, i == 1)
        v(i, j) = v(i, j) - dt * (coriolis * (u(i, j) + u(west, j) + u(i, j + 1) + u(west, j + 1)) / 4 &
                                  + gravity / dx * (h(i, j + 1) - h(i, j)))
      end do
    end do
  end subroutine

  subroutine move_water(n, m, h, u, v, next)
    integer, value :: n, m
    real(dp) :: h(n, 0:m + 1), u(n, 0:m), v(n, 0:m), next(n, 0:m + 1)
    integer :: i, j, east, west
    !$omp target teams distribute parallel do collapse(2) private(east, west)
    do j = 1, m
      do i = 1, n
        east = merge(1, i + 1, i == n)
        west = merge(n, i - 1, i == 1)
        next(i, j) = h(i, j) - dt / (2 * dx) * (u(i, j) * (h(east, j) + h(i, j)) - u(west, j) * (h(i, j) + h(west, j)) &
                                                + v(i, j) * (h(i, j + 1) + h(i, j)) - v(i, j - 1) * (h(i, j) + h(i, j - 1)))
      end do
    end do
    next(:, 0) = depth ! beyond a wall, where no water flows; elsewhere the exchange fills these
    next(:, m + 1) = depth
  end subroutine

  ! The water above the level of rest, in cubic kilometres.
  real(dp) function volume()
    real(dp) :: own
    integer :: i, j
    own = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+:own) map(tofrom:own)
    do j = 1, rows
      do i = 1, nx
        own = own + (h(i, j) - depth) * dx**2 / 1e9_dp
      end do
    end do
    call MPI_Allreduce(own, volume, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  end function

  subroutine save_height(path)
    character(*), intent(in) :: path
    real(dp), allocatable :: whole(:, :)
    integer :: starts(0:ranks), r, unit
    starts = nx * rows_before([(r, r=0, ranks)])
    allocate (whole(nx, merge(ny, 0, rank == 0)))
    call MPI_Gatherv(h(1, 1), nx * rows, MPI_DOUBLE_PRECISION, whole, starts(1:) - starts(:ranks - 1), starts, &
                     MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
    if (rank > 0) return
    open (newunit=unit, file=path, access='stream', status='replace')
    write (unit) whole
    close (unit)
  end subroutine
end module

program shallow_water
  use channel
  implicit none
  character(256) :: path
  real(dp) :: before, after, crest
  integer :: n

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  nx = argument(1, 256)
  ny = argument(2, 192)
  if (ny < ranks) error stop 'there are more ranks than rows'
  call start()
  before = volume()
  do n = 1, argument(3, 10)
    call step()
  end do
  after = volume()
  call MPI_Reduce(maxval(h(:, 1:rows)) - depth, crest, 1, MPI_DOUBLE_PRECISION, MPI_MAX, 0, MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, f14.12, a, 2(f0.6, a))', 'crest ', crest, ' m; volume ', before, ' km3 before, ', after, ' after'
  call get_command_argument(4, path)
  if (path /= '') call save_height(trim(path))
  call MPI_Finalize(error)

contains

  integer function argument(position, otherwise)
    integer, intent(in) :: position, otherwise
    character(32) :: text
    argument = otherwise
    call get_command_argument(position, text)
    if (text /= '') read (text, *) argument
  end function
end program
