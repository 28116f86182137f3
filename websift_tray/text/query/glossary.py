"""Chinese words with their English. It was written for this project by a language model."""

# Chinese words, then after the colon the English that a page would use for them.
GLOSSARY = """
默认 缺省 预设:default; 最大 最多 上限 最高:maximum max limit; 最小 最少 下限 最低:minimum min
限制:limit restriction; 大小 多大 尺寸:size; 长度 多长:length; 数量 个数:number count; 范围:range
取值 数值:value; 类型 种类:type; 参数:parameter argument; 选项:option; 配置:configuration config
设置 设定:set setting; 安装:install; 卸载:uninstall; 升级:upgrade; 更新:update; 版本:version
发布 上映 发行:release; 下载:download; 上传:upload; 删除 移除:delete remove; 创建 新建:create
添加 增加:add; 修改 更改:change modify; 复制 拷贝:copy; 移动:move; 重命名:rename; 替换:replace
查找 搜索:search find; 查询:query; 排序:sort order; 过滤 筛选:filter; 合并:merge join
拆分 分割:split; 转换:convert; 解析:parse; 格式:format; 编码:encoding; 解码:decode; 压缩:compress
加密:encrypt; 解密:decrypt; 签名:signature; 证书:certificate; 密码:password; 密钥:key; 令牌:token
认证 验证:authentication verify; 授权:authorization; 权限:permission privilege; 登录:login
用户:user; 账号 账户:account; 安全:security safe; 漏洞:vulnerability; 文件 档案:file
目录 文件夹:directory folder; 路径:path; 后缀 扩展名:suffix extension; 前缀:prefix; 链接:link
读取:read; 写入:write; 保存:save; 打开:open; 关闭:close disable off; 启用 开启:enable; 禁用:disable
启动:start; 停止:stop; 重启:restart; 退出:exit; 终止:terminate kill; 取消:cancel; 等待:wait
运行 执行:run execute; 调用:call; 返回:return; 抛出:raise throw; 异常:exception; 错误 报错:error
警告:warning; 失败:fail failure; 成功:success; 重试:retry; 超时:timeout; 延迟:delay latency
间隔:interval; 时间 多久:time; 日期:date; 时区:timezone; 毫秒:millisecond; 分钟:minute; 小时:hour
过期:expire; 缓存 快取:cache; 缓冲:buffer; 内存 记忆体:memory; 磁盘 硬盘:disk; 存储:storage
字节:byte; 字符串:string; 字符:character; 整数:integer; 浮点:float; 小数:decimal; 精度:precision
布尔:boolean; 数组:array; 列表:list; 字典:dictionary dict; 集合:set collection; 对象:object
函数:function; 方法:method; 属性:attribute property; 变量:variable; 常量:constant; 模块:module
接口:interface api; 继承:inherit; 实例:instance; 迭代:iterate iterator; 循环:loop; 递归:recursive
条件:condition; 表达式:expression; 正则:regular regex; 匹配:match; 语法:syntax; 语句:statement
注释:comment; 缩进:indent; 空格 空白:space whitespace; 换行:newline; 分隔符:separator delimiter
大小写:case; 输入:input; 输出:output; 打印:print; 日志:log; 级别:level; 调试:debug; 测试:test
编译:compile; 构建:build; 部署:deploy; 依赖:dependency; 导入:import; 导出:export; 插件:plugin
命令:command; 脚本:script; 环境:environment; 进程:process; 线程:thread; 协程:coroutine; 任务:task
队列:queue; 并发:concurrent; 并行:parallel; 同步:synchronous sync; 异步:asynchronous async
阻塞:block; 死锁:deadlock; 信号:signal; 事件:event; 回调:callback; 管道:pipe; 网络 网路:network
连接:connection connect; 端口:port; 地址:address; 域名:domain; 主机:host; 代理:proxy; 协议:protocol
服务器 伺服器:server; 客户端:client; 后端:backend; 请求:request; 响应:response; 头部 请求头:header
重定向 跳转:redirect; 重写:rewrite; 状态:status state; 负载:load; 均衡:balancer; 会话:session
数据库 资料库:database; 数据:data; 表格 数据表:table; 字段:field column; 索引:index; 主键:primary
外键:foreign; 约束:constraint; 事务:transaction; 提交:commit; 回滚:rollback; 隔离:isolation
备份:backup; 恢复:restore recovery; 插入:insert; 视图:view; 分区:partition; 唯一:unique
重复:duplicate; 空值:null; 随机:random; 临时:temporary; 自动:automatic; 模式:mode; 分支:branch
仓库:repository; 镜像:image mirror; 容器:container; 集群:cluster; 节点:node; 性能:performance
速度:speed; 优化:optimize; 支持:support; 兼容:compatible; 弃用 废弃:deprecated; 区别 差异:difference
比较:compare; 示例 例子:example; 用法:usage; 功能 特性:feature; 要求:require; 忽略:ignore; 跳过:skip
允许:allow; 拒绝:deny reject; 检查:check; 监控:monitor; 生成:generate; 模型:model; 训练:train
推理:inference; 上下文:context; 窗口:window; 浏览器:browser; 页面:page; 图片 图像:image; 视频:video
颜色:color; 字体:font; 语言:language; 系统:system; 软件:software; 价格 多少钱 费用 收费:price cost
免费:free; 退款:refund; 保修:warranty; 许可:license; 配额:quota; 电池:battery; 容量:capacity
重量 多重:weight; 高度 多高:height; 宽度:width; 温度:temperature; 距离:distance; 面积:area
人口:population; 首都:capital; 城市:city; 国家:country; 位置 位于:location; 历史:history
成立 创立:founded; 创始人:founder; 作者:author; 导演:director; 出生:born; 去世:died; 公司:company
收入 营收:revenue; 利润:profit; 增长:growth; 市场:market; 政府:government; 总统:president; 法律:law
政策:policy; 大学:university; 研究:research study; 原因:cause reason; 结果:result
影响:effect impact; 风险:risk; 症状:symptom; 治疗:treatment; 覆盖:override overwrite replace
已有 现有:existing; 反转 倒序:reverse; 填充:pad fill; 拼接:concatenate join; 截取:substring
截断:truncate; 转义:escape; 引号:quote; 大写:upper; 小写:lower; 清空 清除 清理:clear clean
重置:reset; 刷新:flush refresh; 释放:release free; 初始化:initialize; 显示 查看:show display
隐藏:hide; 列出:list; 获取:get fetch; 发送:send; 接收:receive; 转发:forward; 计算:calculate compute
统计:statistics count; 包含:contain include; 排除:exclude; 指定:specify
避免 防止 阻止:prevent avoid; 生效:effect; 有效 合法:valid; 无效 非法:invalid
必须 必需:must require; 可选:optional; 只读:readonly; 嵌套:nested; 深度:depth; 单位:unit
负数:negative; 十六进制:hexadecimal hex; 二进制:binary; 名称 名字:name; 标识:identifier id
关键字 关键词:keyword; 占位符:placeholder; 模板:template; 文本:text; 消息:message; 内容:content
记录:record; 归档:archive; 副本:replica copy; 崩溃:crash; 损坏:corrupt; 丢失:lose loss
冲突:conflict; 锁定 加锁:lock; 触发:trigger; 监听:listen; 处理:handle; 传播:propagate
算法:algorithm; 哈希 散列:hash; 频率:frequency rate; 周期:period cycle; 空闲:idle; 反向:reverse
本地:local; 远程:remote; 全局:global; 内置:builtin; 自定义:custom; 剂量:dose; 冠军:champion winner
天气:weather; 中国:china; 美国:america; 英国:britain; 日本:japan; 删掉 去掉 去除:remove delete strip
改成 改为 改掉 换成 变成:change convert; 改名 更名:rename; 加上 加入 追加:add append
找到 找出 查到:find; 取得 拿到 得到 取出:get retrieve; 选择 挑选 选中:select choose
关掉 停用:disable off; 暂停 挂起:pause suspend; 继续:continue resume; 中断 中止:interrupt abort
撤销 还原 回退:undo revert restore; 修复 解决:fix repair; 排查:troubleshoot debug
校验 检验:verify checksum check; 打包:archive package pack; 解压 提取:extract unpack; 挂载:mount
格式化:format; 迁移:migration migrate; 绑定:bind; 订阅:subscribe; 注册:register; 注销 登出:logout
加载 载入:load; 重载:reload; 卸下:unmount; 分配:allocate assign; 回收:collect reclaim
序列化:serialize; 遍历:iterate traverse walk; 去重:unique distinct; 分组:group; 分页:pagination page
聚合 汇总:aggregate; 求和:sum; 平均:average mean; 取整 四舍五入:round; 批量:bulk batch
增量:incremental; 全部 所有:all; 单个:single; 多个:multiple; 每个:each; 部分:partial part
强制:force; 手动:manual; 定时 计划任务:schedule cron; 后台:background daemon; 前台:foreground
交互:interactive; 静态 固定:static fixed; 动态:dynamic; 永久 持久:permanent persistent
实时:realtime live; 离线:offline; 在线:online; 公开 公共:public; 私有:private; 匿名:anonymous
虚拟:virtual; 物理:physical; 逻辑:logical; 绝对:absolute; 相对:relative; 当前:current
之前 以前:previous before; 之后:after; 最新:latest newest; 旧版:old legacy; 初始:initial
剩余:free remaining available; 可用:available; 占用 使用量:usage used; 空间:space
多余 无用:unused unnecessary extra; 缺少 缺失:missing; 存在:exist; 为空 空的:empty
相同 一样:same equal; 不同:different; 顺序:order sequence; 优先级:priority; 权重:weight
阈值:threshold; 比例:ratio; 百分比:percent; 速率 限速:rate limit throttle; 带宽:bandwidth
流量:traffic; 吞吐:throughput; 耗时 时长:duration time; 进度:progress; 有效期:expire lifetime
保留:keep retain preserve; 丢弃:discard drop; 覆写:overwrite; 溢出:overflow; 泄漏 泄露:leak
邮件 邮箱:mail email; 附件:attachment; 收件人:recipient; 发件人:sender; 投递:deliver delivery
主题:subject theme; 通知 提醒:notify notification warning; 提示:prompt hint; 标题:title heading
正文:body; 标签:tag label; 评论:comment; 路由:route; 网关:gateway; 子网:subnet; 掩码:mask netmask
防火墙:firewall; 网卡:interface; 无线:wireless; 套接字:socket; 隧道:tunnel; 跨域:cors origin
中间件:middleware; 表单:form; 网址:url; 网站 站点:site website; 首页 主页:home index
导航:navigation; 菜单:menu; 按钮:button; 对话框:dialog; 工具栏:toolbar; 选项卡:tab; 快捷键:shortcut
光标:cursor; 鼠标:mouse; 键盘:keyboard; 屏幕:screen; 终端 命令行:terminal console shell; 样式:style
布局:layout; 边距:margin; 对齐:align; 缩放:zoom scale; 旋转:rotate; 透明:transparent
背景:background; 单元格:cell; 工作表:sheet; 公式:formula; 图表:chart; 段落:paragraph; 页眉:header
页脚:footer; 表头:header heading; 冻结:freeze; 保护:protect; 共享 分享:share; 预览:preview
粘贴:paste; 剪切:cut; 拖动:drag; 点击 单击:click; 内核:kernel; 驱动:driver; 固件:firmware
设备:device; 硬件:hardware; 引导 开机:boot startup; 关机:shutdown; 服务:service
软件包 安装包:package; 源码 源代码:source; 补丁:patch; 发行版:distribution; 架构:architecture
文件名:filename name; 主目录 家目录:home; 根目录:root; 子目录:subdirectory
符号链接 软链接:symlink symbolic; 所有者 属主:owner; 用户名:username; 用户组:group
管理员:administrator admin root; 角色:role; 主机名:hostname; 机器 电脑 计算机:machine computer host
别名:alias; 通配符:wildcard glob pattern; 管理:manage; 维护:maintain; 快照:snapshot
主从 复制集:replication; 主库:primary; 从库 备库:standby replica; 分片:shard; 触发器:trigger
存储过程:procedure; 连接池:pool; 序列:sequence; 自增:autoincrement serial; 关联:relation join
行数:rows lines; 装饰器:decorator; 生成器:generator; 闭包:closure; 枚举:enum; 元组:tuple
结构体:struct; 指针:pointer; 引用:reference; 泛型:generic; 作用域:scope; 命名空间:namespace
返回值:return; 构造:constructor; 子类:subclass; 父类 基类:base parent; 断言:assert
模拟:mock simulate; 捕获:catch capture; 堆栈:stack traceback; 断点:breakpoint; 覆盖率:coverage
钩子:hook; 扩展:extension; 组件:component; 框架:framework; 依赖项:dependency; 第三方:third
标准库:standard library; 子进程:subprocess child; 信号量:semaphore; 调度:schedule; 工作进程:worker
生产环境:production; 开发:development; 中文 汉字:chinese; 乱码:encoding garbled charset
字符集:charset encoding; 翻译:translation; 数字:number digit; 字母:letter; 单词:word
开头:start prefix leading; 结尾 末尾:end trailing; 前导:leading; 时间戳:timestamp; 星期:week
月份:month; 年份:year; 暂存:stage stash; 推送:push; 拉取:pull fetch; 克隆:clone; 检出:checkout
变基:rebase; 历史记录:history log; 公钥:public key; 私钥:private key; 口令:password passphrase
凭据 凭证:credential; 信任:trust; 攻击:attack; 审计:audit; 黑名单:blacklist deny
白名单:whitelist allow; 屏蔽 拦截:block reject; 禁止:forbid deny disable; 垃圾:spam junk garbage
副作用:side effect; 优点 好处:advantage benefit; 缺点:disadvantage drawback; 作用 用途:purpose
含义:meaning; 定义:define definition; 建议 推荐:recommend; 限额:quota limit; 账单:billing
订单:order; 支付 付款:payment; 发票:invoice; 折扣 优惠:discount; 截止:deadline
申请:apply application; 资格:eligibility; 地点:location; 电话:phone; 联系:contact; 隐私:privacy
购买 买了 买的 入手 下单:buy order purchase; 出售 卖掉 销售:sell sale
退货 退回 退了:return refund; 退订:cancel unsubscribe; 便宜:cheap; 昂贵 太贵:expensive
成本 花费 开销:cost overhead; 定价 售价 报价 价钱 票价 收取:price cost; 预算:budget
套餐 方案 计划:plan; 试用:trial try; 会员:member membership; 年付 每年 按年:annual year yearly
月付 每月 按月 一个月:month monthly; 每天 每日:day daily; 每周:week weekly; 学期:semester term
学费:tuition; 学分:credit; 课程 网课:course class; 讲座 讲义:lecture; 学生:student
老师 教师:teacher instructor; 考试:exam; 作业:homework assignment
成绩 分数 得分 评分:score grade rating; 学位:degree; 奖学金:scholarship; 入学 录取:admission
押金 定金:deposit; 罚款 违约金 罚金:penalty fee fine; 手续费:fee; 免除 减免 豁免 免交:waive exempt
税费 税率:tax; 利率 利息:interest rate; 贷款:loan; 保险:insurance; 理赔 索赔:claim; 银行:bank
信用卡:card credit; 转账:transfer; 余额:balance; 货币 币种:currency; 金额 数额:amount
工资 薪水:salary pay; 投资:invest; 融资:funding; 股票:stock share; 收购:acquisition
客户 顾客:customer; 商家 商户:merchant; 供应商 厂商:vendor provider; 产品 商品:product item
品牌:brand; 型号:model; 规格:specification spec; 库存 现货:stock inventory
运费 发货 配送 快递:shipping delivery; 店铺 商店:store shop; 合同:contract; 条款:terms
优惠券:coupon; 促销:promotion sale; 赠送 附带 自带:include come; 员工:employee staff; 团队:team
企业:enterprise business; 个人:personal individual; 家庭 家人:family; 夫妻 情侣:couple
儿童 孩子:child kid; 成人:adult; 年龄:age; 客服:support; 工作日:business day; 营业:open hours
预约 预订:book reservation; 机票 车票 门票:ticket; 航班:flight; 航空:airline; 机场:airport
火车 列车:train; 酒店:hotel; 行李:luggage baggage; 签证:visa; 护照:passport; 旅行 旅游:travel trip
往返:round return; 单程:way; 路线 行程:route itinerary; 汽车:car vehicle; 搬家:move; 房间:room
租金 房租:rent; 天花板:ceiling; 地板:floor; 墙壁:wall; 噪音 噪声:noise; 声音 音频:sound audio
手机:phone mobile; 手表:watch; 耳机:headphone earbud; 相机 摄像头:camera; 镜头:lens
照片 拍照:photo shot; 电视:tv television; 显示器:monitor display; 投影仪 投影:projector
音箱 扬声器:speaker; 麦克风:microphone; 打印机:printer; 笔记本:laptop notebook; 平板:tablet
显卡:gpu graphics; 处理器:processor cpu; 芯片:chip; 主板:motherboard; 传感器:sensor; 路由器:router
蓝牙:bluetooth; 充电:charge; 续航:battery life; 电源 功率 功耗:power; 电压:voltage; 电流:current
防水:water waterproof resistant; 防尘:dust; 分辨率:resolution; 亮度:brightness; 刷新率:refresh
帧率:frame fps; 像素:pixel; 插槽 卡槽:slot; 存储卡:card; 配件 零件 备件:part accessory spare
材质 材料:material; 厚度:thickness; 维修 修理:repair; 更换:replace; 耐用:durable
质量 品质:quality; 等级 评级:rating level; 传输:transfer transmission; 最远:range distance
散热 冷却:cooling; 风扇:fan; 游戏:game; 电影:movie; 音乐 歌曲:music song; 食谱 菜谱:recipe
食材 配料 成分:ingredient; 烤箱:oven; 烘焙:bake; 烹饪:cook; 冰箱 冷藏:refrigerator fridge
冷冻:freeze; 热量 卡路里:calorie; 蛋白质:protein; 过敏:allergy; 睡眠:sleep
锻炼 运动:exercise workout; 健康:health; 医生:doctor; 药物:drug medication; 疾病:disease
疼痛:pain; 怀孕:pregnancy; 心率:heart; 血压:pressure; 疫苗:vaccine; 诊断:diagnosis; 预防:prevent
测评 评测 评价:review; 基准 跑分:benchmark; 排名:rank; 胜出 获胜 赢家:winner win
最好 最佳 最优:best; 最差:worst; 最快 更快:fast faster; 变慢 很慢 太慢:slow; 准确率 准确:accuracy
表现:performance; 结论:conclusion; 总结 摘要 概述:summary overview; 实验:experiment; 论文:paper
数据集:dataset; 样本:sample; 微调:fine tuning; 阶段:stage phase; 指令:instruction directive
提示词:prompt; 向量:vector; 嵌入:embedding embed; 智能体:agent; 神经:neural; 学习:learning
预测:predict; 分类:classification category; 概率:probability; 物理学:physics; 数学:math
理论:theory; 证明:proof; 矩阵:matrix; 梯度:gradient; 损失:loss; 指标:metric; 评估:evaluation
开源:open source; 许可证:license licence; 专利:patent; 版权:copyright; 商标:trademark
商用 商业:commercial business; 合规:compliance; 社区:community; 贡献:contribute; 上游:upstream
下游:downstream; 合入:merge; 审核 审查 评审:review; 批准 同意:approve; 维护者:maintainer
开发者:developer; 路线图:roadmap; 稳定:stable; 实验性:experimental; 测试版:beta
变更 变化 改动 改过:change; 引入 新增:introduce add; 降级:downgrade
替代 代替 取代:alternative instead replace; 竞品 竞争:competitor; 对比:compare
集成 接入 对接:integration integrate; 回答 答案:answer; 回复 回应:reply respond
问题:problem issue question; 办法 解法:solution workaround; 故障:failure fault; 缺陷:bug
危险:danger; 注意事项:note caution; 前提 先决:prerequisite; 例外:exception except; 规则:rule
规范 标准:standard specification; 策略:policy strategy; 行为:behavior behaviour; 效果:effect
目的 目标:goal target purpose; 场景:scenario case; 原理 机制:mechanism work; 过程:process
工作流:workflow; 访问:access; 互通 通信:communicate; 可达:reachable; 断开:disconnect
重连:reconnect; 握手:handshake; 心跳:heartbeat; 端点:endpoint; 网桥:bridge; 广播:broadcast
长连接:keepalive; 流式:stream; 分块:chunk; 轮询:poll; 限流:throttle limit; 退避:backoff
幂等:idempotent; 响应头:header; 请求体 响应体:body; 状态码:status code; 载荷:payload; 弹窗:popup
同源:origin; 来源:source origin; 凭据库:keyring; 渲染:render; 动画:animation; 滚动:scroll
焦点:focus; 元素:element; 选择器:selector; 主题色:palette; 暗色 深色:dark; 图标:icon
侧边栏:sidebar; 国际化 多语言:i18n locale; 无障碍:accessibility; 生命周期:lifecycle
热更新:hot reload; 懒加载 延迟加载:lazy; 运行时:runtime; 解释器:interpreter; 编译器:compiler
链接器:linker; 工具链:toolchain; 工具:tool; 项目 工程:project; 工作区:workspace; 包管理:package
虚拟环境:venv virtualenv; 环境变量:environment variable; 配置项:setting option
开关 标志:flag switch; 清单:manifest list; 所有权:ownership; 借用:borrow; 可变:mutable
不可变:immutable; 切片:slice; 运算符 操作符:operator; 类型注解 注解:annotation; 签名档:signature
声明:declare; 赋值:assign; 传入 传递 传参:pass; 实现:implement; 重构:refactor; 封装 包装:wrap
抽象:abstract; 映射:map mapping; 垃圾回收:garbage; 原子:atomic; 互斥:mutex; 竞争条件 竞态:race
通道:channel; 消费者:consumer; 生产者:producer; 工作者:worker; 反序列化:deserialize
验证器 校验器:validator; 模式匹配:pattern; 转储:dump; 追踪 跟踪:trace track; 采样:sampling
告警:alert; 仪表盘:dashboard; 内连接:inner join; 外连接:outer join; 子查询:subquery
执行计划:plan explain; 慢查询:slow query; 一致性:consistency; 建表:create table; 列名:column
虚拟机:vm virtual; 云端:cloud; 托管:host managed; 区域 地区:region; 租户:tenant; 扩容 伸缩:scale
高可用:availability; 故障转移:failover; 存储桶:bucket; 数据卷:volume; 文件系统:filesystem
整个系统 全盘:system; 守护:daemon; 上电:power; 加载器:loader; 运行级别:runlevel; 流水线:pipeline
自动化:automation; 演练 试运行:dry check; 剧本:playbook; 回归:regression; 单元测试:unit test
夹具:fixture; 沙箱:sandbox; 身份:identity; 双因素 两步验证:2fa factor; 撤回 吊销:revoke
轮换:rotate; 敏感:sensitive; 机密:secret; 注入:injection; 钓鱼:phishing; 恶意:malicious malware
病毒:virus; 绕过:bypass; 暴露:expose; 短信:sms text; 通话:call; 聊天:chat; 联系人:contact
日历:calendar; 会议:meeting; 文章:article post; 博客:blog; 新闻:news; 书籍:book
章节:chapter section; 文档:documentation document; 报告 报表:report; 分析:analysis analytics
广告:ad advertising; 营销:marketing; 关注者 粉丝:follower; 转化率:conversion; 调查 问卷:survey
至少 起码:least minimum; 至多 不超过:most maximum; 超过 超出:exceed; 低于 小于:below less
高于 大于:above greater; 等于 等价:equal equivalent; 提高 提升 加快 改进:improve increase
降低 减少 节省:reduce save; 调整:adjust; 控制:control; 切换:switch toggle; 判断:check test
检测 发现:detect; 识别:recognize; 确认:confirm; 跟随:follow; 省略 不传 不设:omit default
留下:keep; 放弃:abandon; 完成:complete finish; 开始:start begin; 结束:end; 准备:prepare
搭建:setup build; 编写:write; 编辑:edit; 标记 标出:mark; 组合:combine; 分开 分离:separate
重新:again; 再次 两次:twice again; 首次 第一次:first; 一次性:once; 同时:simultaneous
立即 马上:immediately; 单独:separate individual; 额外:extra additional; 统一:global; 特殊:special
常见:common; 原始:original raw; 外部:external; 内部:internal; 官方:official; 基础:base basic
高级:advanced; 简单:simple
"""
