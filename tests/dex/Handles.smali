# Method handles, var handles and call sites, in the forms that d8 gives them.
.class public LHandles;
.super Ljava/lang/Object;

.field static shared:I = 5
.field own:J

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 8
    const-method-type v0, (I[Ljava/lang/String;)J
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    const-method-handle v2, invoke-static@LHandles;->subtract(JI)J
    const-wide/16 v3, 50
    const/4 v5, 7
    invoke-polymorphic {v2, v3, v4, v5}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (JI)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-polymorphic/range {v2 .. v5}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, (JI)Ljava/lang/Object;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    const-method-handle v2, invoke-constructor@LHandles;-><init>()V
    invoke-polymorphic {v2}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, ()LHandles;
    move-result-object v6
    const-method-handle v2, instance-put@LHandles;->own:J
    invoke-polymorphic {v2, v6, v3, v4}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (LHandles;J)V
    const-method-handle v2, instance-get@LHandles;->own:J
    invoke-polymorphic {v2, v6}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (LHandles;)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    const-method-handle v2, static-put@LHandles;->shared:I
    invoke-polymorphic {v2, v5}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (I)V
    const-method-handle v2, static-get@LHandles;->shared:I
    invoke-polymorphic {v2}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, ()I
    move-result v0
    invoke-static {v0}, LOut;->put(I)V
    const-method-handle v2, invoke-direct@LHandles;->secret()Ljava/lang/String;
    invoke-polymorphic {v2, v6}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (LHandles;)Ljava/lang/String;
    move-result-object v1
    invoke-static {v1}, LOut;->put(Ljava/lang/Object;)V
    const-method-handle v2, invoke-instance@Ljava/lang/String;->length()I
    invoke-polymorphic {v2, v1}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (Ljava/lang/String;)I
    move-result v0
    invoke-static {v0}, LOut;->put(I)V
    const-method-handle v2, invoke-interface@Ljava/lang/CharSequence;->length()I
    invoke-polymorphic {v2, v1}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, (Ljava/lang/String;)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V

    const-class v0, [I
    invoke-static {v0}, Ljava/lang/invoke/MethodHandles;->arrayElementVarHandle(Ljava/lang/Class;)Ljava/lang/invoke/VarHandle;
    move-result-object v2
    filled-new-array {v5}, [I
    move-result-object v1
    const/4 v6, 0
    invoke-polymorphic {v2, v1, v6, v5}, Ljava/lang/invoke/VarHandle;->getAndAdd([Ljava/lang/Object;)Ljava/lang/Object;, ([III)I
    aget v0, v1, v6
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V

    const/4 v6, 2
    :again
    invoke-custom {v3, v4, v5}, call_site_0("listed", (JI)J, invoke-static@LHandles;->subtract(JI)J, 1, 2L, 3.5f, 4.5, "five", Ljava/lang/String;, (I)V)@LHandles;->bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;IJFDLjava/lang/String;Ljava/lang/Class;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-wide v3
    invoke-static {v3, v4}, LOut;->put(J)V
    add-int/lit8 v6, v6, -1
    if-nez v6, :again
    invoke-static {}, LOut;->endLine()V
    invoke-custom/range {v3 .. v5}, call_site_1("range", (JI)J, invoke-static@LHandles;->subtract(JI)J, 1, 2L, 3.5f, 4.5, "five", Ljava/lang/String;, (I)V)@LHandles;->bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;IJFDLjava/lang/String;Ljava/lang/Class;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    invoke-custom {v3, v4}, call_site_2("applyAsLong", (J)Ljava/util/function/IntToLongFunction;, (I)J, invoke-static@LHandles;->subtract(JI)J, (I)J)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    invoke-interface {v0, v5}, Ljava/util/function/IntToLongFunction;->applyAsLong(I)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method private static subtract(JI)J
    .registers 5
    int-to-long v0, p2
    sub-long v0, p0, v0
    return-wide v0
.end method

.method private secret()Ljava/lang/String;
    .registers 2
    const-string v0, "secret"
    return-object v0
.end method

.method static bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;IJFDLjava/lang/String;Ljava/lang/Class;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    .registers 14
    invoke-static {p1}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {p2}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {p4}, LOut;->put(I)V
    invoke-static {p5, p6}, LOut;->put(J)V
    invoke-static {p7}, LOut;->put(F)V
    invoke-static {p8, p9}, LOut;->put(D)V
    invoke-static {p10}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {p11}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {p12}, LOut;->put(Ljava/lang/Object;)V
    new-instance v0, Ljava/lang/invoke/ConstantCallSite;
    invoke-direct {v0, p3}, Ljava/lang/invoke/ConstantCallSite;-><init>(Ljava/lang/invoke/MethodHandle;)V
    return-object v0
.end method
