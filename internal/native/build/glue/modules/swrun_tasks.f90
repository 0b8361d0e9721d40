! Task graphs, events, variants and replication. The calls are those of swrun_tasks.h.
module swrun_tasks
  implicit none
  integer, parameter :: swrun_handle = 8, swrun_on_mpe = 0, swrun_on_cpes = 1
  integer, parameter :: swrun_spatial = 1, swrun_temporal = 2, swrun_replica_private = 4

  abstract interface
    subroutine swrun_takes_name(name)
      character(*), intent(in) :: name
    end subroutine
    integer(8) function swrun_makes_handle(name)
      character(*), intent(in) :: name
    end function
    subroutine swrun_takes_handle(handle)
      integer(8), intent(in) :: handle
    end subroutine
    subroutine swrun_takes_both(handle, name)
      integer(8), intent(in) :: handle
      character(*), intent(in) :: name
    end subroutine
  end interface
  private :: swrun_takes_name, swrun_makes_handle, swrun_takes_handle, swrun_takes_both

  procedure(swrun_takes_name) :: swrun_scheduler, swrun_task_name
  procedure(swrun_makes_handle) :: swrun_graph, swrun_event
  procedure(swrun_takes_handle) :: swrun_graph_end, swrun_graph_reset
  procedure(swrun_takes_handle) :: swrun_attach, swrun_notify, swrun_fulfil, swrun_await, swrun_rearm
  procedure(swrun_takes_both) :: swrun_graph_dot, swrun_variants_force

  ! A function is a subroutine of one argument, which it gets by its address.
  interface
    logical function swrun_graph_begin(graph)
      integer(8), intent(in) :: graph
    end function
    subroutine swrun_meanwhile(function, argument)
      external :: function
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: argument
      type(*), dimension(*), target :: argument
    end subroutine
    integer(8) function swrun_variants(name, rules)
      character(*), intent(in) :: name, rules
    end function
    subroutine swrun_variant(variants, name, where, function)
      integer(8), intent(in) :: variants
      character(*), intent(in) :: name
      integer, intent(in) :: where
      external :: function
    end subroutine
    integer function swrun_variants_call(variants, argument)
      integer(8), intent(in) :: variants
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: argument
      type(*), dimension(*) :: argument
    end function
    ! Its functions take the argument and their copy of out.
    logical function swrun_replicate(replicas, flags, argument, out, size, count, first, second, third, vote)
      integer, intent(in) :: replicas, flags, size, count
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: argument, out
      type(*), dimension(*) :: argument, out
      external :: first, second, third
      integer, external :: vote
      optional :: second, third, vote
    end function
  end interface
end module
