# A class that names missing ones links, and only the instruction that needs one throws.
.class public LMissingClasses;
.super Ljava/lang/Object;

.method static context(Landroid/app/Activity;)Landroid/content/Context;
    .registers 1
    return-object p0
.end method

.method static rethrow(Landroid/os/RemoteException;)V
    .registers 1
    throw p0
.end method

.method static attempt(I)V
    .registers 3
    const/4 v0, 0
    :start
    packed-switch p0, :cases
    invoke-static {v0}, LMissingClasses;->context(Landroid/app/Activity;)Landroid/content/Context;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    goto :done
    :divide
    div-int/lit8 v0, p0, 0
    :view
    new-instance v0, Landroid/widget/Button;
    :service
    sget-object v0, Landroid/os/ServiceManager;->cache:Ljava/util/Map;
    :other
    const-class v0, [Landroid/util/LruCache;
    :library
    const-class v0, Landroid/support/v4/view/ViewPager;
    :end
    .catch Landroid/os/RemoteException; {:start .. :end} :remote
    .catchall {:start .. :end} :caught
    :remote
    return-void
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    :done
    invoke-static {}, LOut;->endLine()V
    return-void
    :cases
    .packed-switch 1
        :divide
        :view
        :service
        :other
        :library
    .end packed-switch
.end method

.method public static main([Ljava/lang/String;)V
    .registers 3
    const/4 v0, 0
    const/4 v1, 6
    :loop
    invoke-static {v0}, LMissingClasses;->attempt(I)V
    add-int/lit8 v0, v0, 1
    if-lt v0, v1, :loop
    return-void
.end method
