"""Word lists for reading a query. They were written for this project by a language model."""

from websift_tray.text.sentences import word_set

STOP_WORDS = word_set(
    """a about after all also am an and any are as at be because been before being between both but
    by can could did do does doing done during each for from had has have having he her here hers
    him his how i if in into is it its itself just let many me might much must my no nor not of on
    onto or our ours out over own s shall she should so some such t than that the their theirs them
    then there these they this those through to too under until up upon us very vs was we were what
    whats when where whether which while who whom whose why will with would you your yours"""
)

# What people wrap a question in.
CHAT = (
    r"\b(?:(?:can|could|would|will) you|please|pls|kindly|thanks|thank you|hi|hey|hello"
    r"|(?:tell|show|help|give) me|let me know|i(?:'d| would) like to(?: know)?|i(?:'m| am) "
    r"(?:wondering|looking for|trying to|curious)|i was wondering|i (?:want|need) to(?: know)?"
    r"|do you know|find out|look up|figure out|quick question|explain|exactly|actually)\b"
    r"|(?:请|麻烦|能不能|可不可以|能否|可以)?你?(?:帮我|帮忙|给我|替我|告诉我)"
    r"(?:查查|查询|查找|搜索|看看|找找|查|搜|找|看)?"
    r"|(?:查|搜|看|问|找|说|讲|介绍|解释|了解)一下|一下|请问|请教|麻烦|谢谢|你好|我想(?:知道|了解|问|要)?"
)
CHINESE_QUESTION_WORDS = (
    r"[是有为叫]?什么(?:时候|意思|样)?|怎么(?:样|办|回事)?|怎样|如何|为何|为啥|是不是|有没有|能不能|是否"
    r"|[是有在]?哪(?:一?[个些种位年国家座条项部]|里|儿|一)?|[是有]?多少|是?谁|何时|何处|何种|到底|究竟|应该"
    r"|可以|[吗呢吧啊呀嘛啥]|(?<!目)的(?!确)"
)
# A pair of characters with one of these in it seldom is a word.
CHINESE_PARTICLES = "了是在和与及或把被就都也还又而之于个这那我你他她它要会能有从对为所其几"

# Words of so many pages that finding them says little about a page's subject.
COMMON_WORDS = """
    use make get set go take come give know see find need want work call name type kind
    way thing part time year day people new old first last one two other another more most main
    good best large long high number value default example list change mean happen become begin
    start end include follow show only same different like well often still without against"""

# Each line holds words that may stand for each other. Stemming joins the regular forms.
KINDRED = """
max maximum limit largest highest
min minimum smallest lowest
delete remove drop erase
disable off deactivate
enable activate
error exception failure
option parameter argument flag setting param arg
config configuration configure
directory folder dir
doc documentation docs
db database
env environment
auth authentication
repo repository
app application
info information
start begin began begun launch
end finish stop
create build built make made
buy bought purchase
price cost fee
big large size
fast quick speed
movie film
release publish
come came
sing sang sung
write wrote written author
win won winner
die died death dead
born birth
give gave given
take took taken
find found
lead led leader
hold held
run ran
send sent
become became
choose chose chosen
speak spoke spoken
grow grew grown
pay paid
sell sold
lose lost
fight fought
teach taught
child children
woman women
man men
locate location situated
tall height
long length
wide width
deep depth
old age
allow permit
change modify alter
show display print
check test verify
find search locate lookup
stop prevent avoid
ignore skip
override overwrite replace
require need must
happen occur
found establish
invent discover
old obsolete deprecated
timeout expire
"""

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
数据库 资料库:database; 数据:data; 表格 数据表:table; 字段:field column; 索引:index
主键:primary; 外键:foreign; 约束:constraint; 事务:transaction; 提交:commit; 回滚:rollback
隔离:isolation; 备份:backup; 恢复:restore recovery; 插入:insert; 视图:view; 分区:partition
唯一:unique; 重复:duplicate; 空值:null; 随机:random; 临时:temporary; 自动:automatic; 模式:mode
分支:branch; 仓库:repository; 镜像:image mirror; 容器:container; 集群:cluster; 节点:node
性能:performance; 速度:speed; 优化:optimize; 支持:support; 兼容:compatible; 弃用 废弃:deprecated
区别 差异:difference; 比较:compare; 示例 例子:example; 用法:usage; 功能 特性:feature; 要求:require
忽略:ignore; 跳过:skip; 允许:allow; 拒绝:deny reject; 检查:check; 监控:monitor; 生成:generate
模型:model; 训练:train; 推理:inference; 上下文:context; 窗口:window; 浏览器:browser; 页面:page
图片 图像:image; 视频:video; 颜色:color; 字体:font; 语言:language; 系统:system; 软件:software
价格 多少钱 费用 收费:price cost; 免费:free; 退款:refund; 保修:warranty; 许可:license; 配额:quota
电池:battery; 容量:capacity; 重量 多重:weight; 高度 多高:height; 宽度:width; 温度:temperature
距离:distance; 面积:area; 人口:population; 首都:capital; 城市:city; 国家:country; 位置 位于:location
历史:history; 成立 创立:founded; 创始人:founder; 作者:author; 导演:director
出生:born; 去世:died; 公司:company; 收入 营收:revenue; 利润:profit; 增长:growth; 市场:market
政府:government; 总统:president; 法律:law; 政策:policy; 大学:university; 研究:research study
原因:cause reason; 结果:result; 影响:effect impact; 风险:risk; 症状:symptom; 治疗:treatment
覆盖:override overwrite replace; 已有 现有:existing; 反转 倒序:reverse; 填充:pad fill
拼接:concatenate join; 截取:substring; 截断:truncate; 转义:escape; 引号:quote; 大写:upper
小写:lower; 清空 清除 清理:clear clean; 重置:reset; 刷新:flush refresh; 释放:release free
初始化:initialize; 显示 查看:show display; 隐藏:hide; 列出:list; 获取:get fetch; 发送:send
接收:receive; 转发:forward; 计算:calculate compute; 统计:statistics count; 包含:contain include
排除:exclude; 指定:specify; 避免 防止 阻止:prevent avoid; 生效:effect; 有效 合法:valid
无效 非法:invalid; 必须 必需:must require; 可选:optional; 只读:readonly; 嵌套:nested; 深度:depth
单位:unit; 负数:negative; 十六进制:hexadecimal hex; 二进制:binary; 名称 名字:name
标识:identifier id; 关键字 关键词:keyword; 占位符:placeholder; 模板:template; 文本:text
消息:message; 内容:content; 记录:record; 归档:archive; 副本:replica copy; 崩溃:crash; 损坏:corrupt
丢失:lose loss; 冲突:conflict; 锁定 加锁:lock; 触发:trigger; 监听:listen; 处理:handle
传播:propagate; 算法:algorithm; 哈希 散列:hash; 频率:frequency rate; 周期:period cycle; 空闲:idle
反向:reverse; 本地:local; 远程:remote; 全局:global; 内置:builtin; 自定义:custom; 剂量:dose
冠军:champion winner; 天气:weather; 中国:china; 美国:america; 英国:britain; 日本:japan
"""
