! Each loop's line ends in its verdict, and in its clauses or a part of its reason.
module fields
  implicit none
  type grid_type
    real(8), allocatable :: h(:,:)
  end type
  real(8) :: shared_work(64)
  integer :: level = 1
  !$omp threadprivate(level)
contains
  subroutine column(x, n, j)
    integer :: n, j, k
    real(8) :: x(n), work(n)
    do k = 1, n ! parallel:
      work(k) = x(k) * j
    end do
    do k = 2, n ! carried: x carries
      x(k) = x(k-1) + work(k)
    end do
  end subroutine

  subroutine through_module(x)
    real(8) :: x
    shared_work(1) = x
    x = 2 * shared_work(1)
  end subroutine

  subroutine solve(u, ni, nj, nk, old, new)
    integer :: ni, nj, nk, old, new, i, j, k
    real(8) :: u(ni,nj,nk,2), fc(ni,0:nk), cff
    do j = 1, nj ! parallel: private(cff,fc)
      do i = 1, ni ! parallel:
        fc(i,0) = 0
      end do
      do k = 1, nk ! carried: fc carries
        do i = 1, ni ! parallel: private(cff)
          cff = 1 / (2 + fc(i,k-1))
          fc(i,k) = cff * u(i,j,k,old)
        end do
      end do
      do k = nk, 1, -1 ! parallel:
        do i = 1, ni ! parallel:
          u(i,j,k,new) = fc(i,k)
        end do
      end do
    end do
    do j = 2, nj ! parallel:
      do i = 1, ni ! parallel:
        u(i,j,1,new) = u(i,j-1,1,old) + level
      end do
    end do
  end subroutine

  subroutine shapes(a, g, total)
    real(8) :: a(:,:), total
    type(grid_type) :: g
    real(8), allocatable :: line(:)
    integer :: i, j
    allocate(line(size(a,1)))
    do j = 1, size(a,2) ! parallel: private(line)
      line = a(:,j) ! parallel:
      g%h(:,j) = 2 * line ! parallel:
    end do
    do j = 1, size(a,2) ! parallel: reduction(+:total)
      do i = 1, size(a,1), 2 ! parallel: reduction(+:total)
        total = total + g%h(i,j)
      end do
    end do
  end subroutine
end module

program loops
  use fields
  implicit none
  integer :: i, j, k, n, order(12)
  real(8), allocatable :: a(:,:), u(:,:,:,:)
  real(8) :: most, t, total
  type(grid_type) :: g
  n = 12 + command_argument_count()
  allocate(a(n,n), u(n,n,n,2), g%h(n,n))
  u = 1 ! parallel:
  do j = 1, n ! parallel:
    order(j) = n + 1 - j
    do i = 1, n ! parallel:
      a(i,j) = i + j
    end do
  end do
  do j = 1, n ! parallel:
    call column(a(:,j), n, j)
  end do
  do j = 1, n ! carried: uses it by name
    call through_module(a(1,j))
  end do
  do j = 1, n ! unproved: comes from data
    a(1,order(j)) = j
  end do
  do j = 1, n ! parallel:
    do i = 1, n ! unproved: comes from data
      a(order(i),j) = i
    end do
  end do
  do k = 1, n - 2 ! carried: a carries
    do j = k + 1, n ! parallel:
      do i = k + 1, n ! parallel:
        a(i,j) = a(i,j) - 1d-9 * a(i,k) * a(k,j)
      end do
    end do
  end do
  most = 0
  do j = 1, n ! parallel: reduction(max:most)
    most = max(most, abs(a(2,j)))
  end do
  t = 0
  total = 0
  do while (t < 3) ! carried: t carries
    call solve(u, n, n, n, 1, 2)
    t = t + 1
  end do
  call shapes(a, g, total)
  call hosted()
  call limited(a, n)
  do j = 1, 2 ! io:
    print *, most, total
  end do
contains
  subroutine hosted()
    integer :: q
    do q = 1, n ! parallel: lastprivate(t)
      t = a(q,1)
      a(q,2) = t * t
    end do
  end subroutine
  subroutine limited(b, m)
    integer :: m, p, q, tracer
    real(8) :: b(m,m), slope(m), some(m), early(m)
    do q = 1, m ! parallel: private(slope)
      do p = 1, m
        if (b(p,q) > 5) then
          slope(p) = 1 / b(p,q)
        else if (b(p,q) < 0) then
          slope(p) = -1
        else
          slope(p) = 0
        end if
      end do
      do p = 2, m
        b(p,q) = slope(p) + slope(p-1)
      end do
    end do
    do tracer = 1, 2
      do q = 1, m ! unproved: some
        do p = 1, m
          if (b(p,q) > 5) then
            some(p) = 1
          else if (b(p,q) > -1d9) then
            some(p) = 0
          end if
        end do
        do p = 2, m
          b(p,q) = some(p) + some(p-1)
        end do
      end do
    end do
    do q = 1, m ! parallel:
      do p = 1, m
        b(p,q) = p
        if (q == 3) b(p,3) = b(p,3) + 1
      end do
    end do
    do q = 1, m ! unproved: b
      do p = 1, m
        b(p,q) = p
        if (q == 30) b(p,3) = 1
      end do
    end do
    do q = 1, m ! unproved: early
      do p = 1, m
        if (b(p,q) > -1d9) early(p) = 1
        b(p,q) = early(p)
        early(p) = q
      end do
    end do
  end subroutine
end program
