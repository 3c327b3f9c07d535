"""The words that SQLite, PostgreSQL, MariaDB, MySQL or SQL Server does not take as a bare name.

The list is kept here, so that a column's name does not change with the release of a library.
"""

_WORDS = """
    accessible add admin all alter analyse analyze and any array as asc asensitive asymmetric
    authorization autoincrement backup before begin between bigint binary blob both break browse
    bulk by call cascade case cast change char character check checkpoint close clustered cmax cmin
    coalesce collate collation column commit compute concurrently condition constraint contains
    containstable continue convert create cross ctid cube cume_dist current current_catalog
    current_date current_role current_schema current_time current_timestamp current_user cursor
    database databases day_hour day_microsecond day_minute day_second dbcc deallocate dec decimal
    declare default deferrable delayed delete delete_domain_id dense_rank deny desc describe
    deterministic disk distinct distinctrow distributed div do do_domain_ids double drop dual dump
    each else elseif empty enclosed end errlvl escape escaped except exec execute exists exit
    explain external false fetch file fillfactor first_value float float4 float8 for force foreign
    freetext freetexttable freeze from full fulltext function general generated get
    get_master_public_key goto grant group grouping groups having high_priority holdlock
    hour_microsecond hour_minute hour_second identity identity_insert identitycol if ignore
    ignore_domain_ids ignore_server_ids ilike in index infile initially inner inout insensitive
    insert int int1 int2 int3 int4 int8 integer intersect interval into io_after_gtids
    io_before_gtids is isnull iterate join json_table key keys kill lag last_value lateral lead
    leading leave left like limit linear lineno lines load localtime localtimestamp lock long
    longblob longtext loop low_priority master_bind master_demote_to_replica master_demote_to_slave
    master_heartbeat_period master_ssl_verify_server_cert match maxvalue mediumblob mediumint
    mediumtext member merge middleint minute_microsecond minute_second mod modifies national natural
    no_write_to_binlog nocheck nonclustered not nothing notnull nth_value ntile null nullif numeric
    of off offset offsets on only open opendatasource openquery openrowset openxml optimize
    optimizer_costs option optionally or order out outer outfile over overlaps page_checksum
    parallel parse_gcol_expr parse_vcol_expr partition percent percent_rank persist persist_only
    pivot placing plan portion precision primary print proc procedure public purge qualify raise
    raiserror range rank read read_write reads readtext real reconfigure recursive ref_system_id
    references regexp release rename repeat replace replication require resignal restore restrict
    return returning revert revoke right rlike role rollback row row_number rowcount rowguidcol rows
    rule save schema schemas second_microsecond securityaudit select sensitive separator
    session_user set setuser show shutdown signal similar slow smallint some spatial specific sql
    sql_after_gtids sql_before_gtids sql_big_result sql_buffer_result sql_cache sql_calc_found_rows
    sql_no_cache sql_small_result sqlexception sqlstate sqlwarning ssl starting statistics
    stats_auto_recalc stats_persistent stats_sample_pages stored straight_join symmetric system
    system_user table tableoid tablesample terminated textsize then tinyblob tinyint tinytext to top
    trailing tran transaction trigger true truncate tsequal undo union unique unlock unpivot
    unsigned update updatetext usage use user using utc_date utc_time utc_timestamp values varbinary
    varchar varcharacter variadic varying verbose view virtual waitfor when where while window with
    write writetext xmax xmin xor year_month zerofill
"""
RESERVED_WORDS = frozenset(_WORDS.split())
