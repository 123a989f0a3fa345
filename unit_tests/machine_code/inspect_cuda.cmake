execute_process(COMMAND ${CUOBJDUMP} -sass ${OBJECT} OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CUOBJDUMP} -res-usage ${OBJECT} OUTPUT_VARIABLE usage
                COMMAND_ERROR_IS_FATAL ANY)

# Code for sm_70 and sm_75 spells out what is the default later.
string(REPLACE ".SYS " " " code "${code}")
string(REPLACE " LDS.U." " LDS." code "${code}")

string(REPLACE "," ";" WANTED "${WANTED}")
foreach(instruction IN LISTS WANTED)
  string(FIND "${code}" " ${instruction} " at)
  if(at EQUAL -1)
    message(SEND_ERROR "No ${instruction} instruction")
  endif()
endforeach()

# Only some cards copy asynchronously, and the emulator cannot see the back end's waits and fences.
if(code MATCHES " LDGSTS" AND NOT code MATCHES " LDGDEPBAR")
  message(SEND_ERROR "Copies to scratch start, and nothing awaits them")
endif()
if(code MATCHES " UBLKCP" AND NOT code MATCHES " FENCE.VIEW.ASYNC")
  message(SEND_ERROR "A bulk store has no fence before it")
endif()

# The library's own kernels may start before earlier ones have finished, and must first wait.
if(code MATCHES "code for sm_(9|1[0-9][0-9])")
  string(REGEX MATCHALL "Function : [^\n]*| ACQBULK| (LDG|LD|STG|ST|ATOMG?|REDG?)[ .]" events "${code}")
  string(REGEX MATCH "cuda_teams[^;]*;( [^A]| AT|F)" early "${events};F")
  if(early)
    message(SEND_ERROR "A kernel does not wait before it touches memory: ${early}")
  endif()
endif()

# See clamp_count: ptxas 13.0 can get the sense of this instruction's predicate wrong.
if(code MATCHES "VIMNMX.RELU R[Z0-9]+, P[0-9]")
  message(SEND_ERROR "A kernel branches on the outcome of a clamp")
endif()

# Only the text of an abort is written to local memory, and no kernel reads that. For sm_8x, ptxas
# spills one value of a kernel that has only 48 registers, though no bound asks it to.
string(REGEX MATCHALL " LDL[ .]" local_reads "${code}")
if(code MATCHES "code for sm_8")
  list(POP_BACK local_reads)
endif()
if(NOT MAY_SPILL AND local_reads)
  message(SEND_ERROR "A kernel reads local memory: it spills, or indexes a tile at run time")
endif()

string(REGEX MATCHALL "Function [^\n]*\n *REG:[0-9]+ STACK:[0-9]+ SHARED:[0-9]+" kernels "${usage}")
if(NOT kernels)
  message(FATAL_ERROR "No kernels in ${OBJECT}")
endif()
foreach(kernel IN LISTS kernels)
  string(REGEX MATCH "REG:([0-9]+) STACK:[0-9]+ SHARED:([0-9]+)" figures "${kernel}")
  if((DEFINED MOST_REGISTERS AND CMAKE_MATCH_1 GREATER MOST_REGISTERS)
     OR (DEFINED MOST_STATIC_BYTES AND CMAKE_MATCH_2 GREATER MOST_STATIC_BYTES))
    message(SEND_ERROR "Over the limit: ${kernel}")
  endif()
endforeach()
