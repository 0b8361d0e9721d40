! What the driver makes of taskgraph and replicated. A program does not use this itself.
module swrun_directives
  implicit none
  interface
    logical(4) function swrun_taskgraph(place, id, reset, condition)
      integer(8), value :: place, id
      logical(8), value :: reset, condition
    end function
    subroutine swrun_taskgraph_end()
    end subroutine
    subroutine swrun_replicas(count, strategy)
      integer(8), value :: count, strategy
    end subroutine
    subroutine swrun_replica_part(variable, elements)
      type(*), target :: variable(..)
      integer(8), value :: elements
    end subroutine
    logical(4) function swrun_replicas_next()
    end function
    subroutine swrun_replica_load(part, variable)
      integer(8), value :: part
      type(*), target :: variable(..)
    end subroutine
    subroutine swrun_replica_store(part, variable)
      integer(8), value :: part
      type(*), target :: variable(..)
    end subroutine
  end interface
end module
