# Casts, and instructions that throw.
.class public LExceptions;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 4
    const/4 v1, 0
    const/4 v2, -1
    check-cast p0, [Ljava/lang/Object;
    instance-of v0, p0, [Ljava/lang/Comparable;
    invoke-static {v0}, LOut;->put(I)V
    instance-of v0, p0, Ljava/lang/String;
    invoke-static {v0}, LOut;->put(I)V
    instance-of v0, v1, Ljava/lang/Object;
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V

    :own
    new-instance v0, Ljava/lang/Error;
    invoke-direct {v0}, Ljava/lang/Error;-><init>()V
    throw v0
    :own_end
    .catchall {:own .. :own_end} :own_caught
    :own_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :null
    throw v1
    :null_end
    .catchall {:null .. :null_end} :null_caught
    :null_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :cast
    check-cast p0, Ljava/lang/String;
    :cast_end
    .catchall {:cast .. :cast_end} :cast_caught
    return-void
    :cast_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :unlock
    monitor-exit p0
    :unlock_end
    .catchall {:unlock .. :unlock_end} :unlock_caught
    return-void
    :unlock_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :lock
    monitor-enter v1
    :lock_end
    .catchall {:lock .. :lock_end} :lock_caught
    return-void
    :lock_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :index
    aget-object v0, p0, v2
    :index_end
    .catchall {:index .. :index_end} :index_caught
    return-void
    :index_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :size
    new-array v0, v2, [I
    :size_end
    .catchall {:size .. :size_end} :size_caught
    return-void
    :size_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :length
    array-length v0, v1
    :length_end
    .catchall {:length .. :length_end} :length_caught
    return-void
    :length_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    :missing
    new-instance v0, LAbsent;
    :missing_end
    .catchall {:missing .. :missing_end} :missing_caught
    return-void
    :missing_caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
